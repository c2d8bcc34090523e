"""The commands and their flags. Those of `train` are made from the settings."""

import argparse
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from walkerlab.cli import commands, coursework, hand_in
from walkerlab.cli.serve import app
from walkerlab.cli.study import study
from walkerlab.errors import SettingsError
from walkerlab.settings import ABOUT, BUDGETS, allowed, choices, meant_by, value_type
from walkerlab.settings.about import NO_FORMULA


class Parser(argparse.ArgumentParser):
    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        words = list(sys.argv[1:] if args is None else args)
        if "--reward" in words[:-1]:  # a formula that starts with a minus would pass for a flag
            place = words.index("--reward")
            words[place : place + 2] = [f"--reward={words[place + 1]}"]
        return super().parse_known_args(words, namespace)

    def error(self, message: str) -> NoReturn:
        if stranger := re.match(r"unrecognized arguments: (--([\w-]+))", message):
            meant = meant_by(stranger[2].replace("-", "_"), ABOUT)
            if meant and _flag(meant) != stranger[1]:
                raise SettingsError(f"There is no flag {stranger[1]}; did you mean {_flag(meant)}?")
        raise SettingsError(f"{message}. See `{self.prog} --help`.")


NewCommand = Callable[..., Parser]  # given its name and its action


def build_parser() -> Parser:
    shared = Parser(add_help=False)
    shared.add_argument(
        "--runs-dir",
        metavar="DIR",
        default=argparse.SUPPRESS,  # so that it may stand before or after the command
        help="where runs live (default: $WALKERLAB_RUNS, else checkpoints/runs)",
    )
    parser = Parser("walkerlab", description="Train a robot to walk.", parents=[shared])
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, action: Callable[..., None], takes_run: bool = False) -> Parser:
        sub = subparsers.add_parser(
            name, help=action.__doc__, description=action.__doc__, parents=[shared]
        )
        sub.set_defaults(command=action)
        if takes_run:
            sub.add_argument("run", metavar="RUN", help="a run's name or folder")
        return sub

    serving = command("app", app)
    serving.add_argument("--share", action="store_true", help="serve the class, behind a passcode")

    for add in (_add_training, _add_looking, _add_study, _add_handing_in, _add_coursework):
        add(command)
    return parser


def _add_training(command: NewCommand) -> None:
    train = command("train", commands.train)
    train.add_argument("--name", help="a label for the run")
    train.add_argument("--notes", default="", help="text that travels with the run")
    train.add_argument("--parent", metavar="RUN", help="start from this run's best actor")
    train.add_argument("--assignment", type=Path, metavar="FILE.toml", help="train by its rules")
    train.add_argument("--student", metavar="NAME", help="your name, which draws your seed")
    groups = {about.group: None for about in ABOUT.values()}
    sections = {title: train.add_argument_group(title) for title in groups}
    for name, about in ABOUT.items():
        _add_setting(sections[about.group], name)

    resume = command("resume", commands.resume, takes_run=True)
    for name in BUDGETS:
        resume.add_argument(f"--{name}", metavar="N", help=f"train for this many more {name}")


def _add_looking(command: NewCommand) -> None:
    listing = command("list", commands.list_runs)

    evaluate = command("evaluate", commands.evaluate, takes_run=True)
    evaluate.add_argument("--episodes", type=int, default=100, help="terrains (default: 100)")
    test = command("test", commands.test, takes_run=True)
    test.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    gait = command("gait", commands.gait, takes_run=True)
    diagnose = command("diagnose", commands.diagnose, takes_run=True)

    for sub in (evaluate, test, gait):
        sub.add_argument("--seed", type=int, default=0, help="the (first) terrain (default: 0)")
        sub.add_argument("--actor", default="best", help="best, latest, or a snapshot's steps")
    for sub in (listing, evaluate, gait, diagnose):
        sub.add_argument("--json", dest="as_json", action="store_true", help="print JSON")


def _add_study(command: NewCommand) -> None:
    studying = command("study", study)
    studying.add_argument("which", metavar="paper|cheetah|FILE.toml")
    studying.add_argument(
        "--scale",
        help="classroom (the default) or full; for paper also reduced or large, "
        "and for cheetah long",
    )
    studying.add_argument("--scheduler", metavar="ADDRESS", help="train on this Dask cluster")
    studying.add_argument(
        "--workers", type=int, metavar="N", help="runs at a time (default: cores)"
    )


def _add_handing_in(command: NewCommand) -> None:
    export = command("export", hand_in.export)
    export.add_argument(
        "run", metavar="RUN|STUDY", help="a run's name or folder, or a study's name"
    )
    export.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help="a .zip, or a .onnx"
    )
    export.add_argument("--author", default="", metavar="NAME", help="who you are")
    export.add_argument("--predicted", default="", metavar="TEXT", help="what you expected")
    export.add_argument("--concluded", default="", metavar="TEXT", help="what you found")
    export.add_argument(
        "--study", dest="is_study", action="store_true", help="the study, if a run has its name"
    )
    importing = command("import", hand_in.import_bundles)
    importing.add_argument(
        "files",
        type=Path,
        nargs="+",
        metavar="FILE.zip",
        help="or a folder of them, or Monitor CSVs",
    )
    ranking = command("leaderboard", hand_in.leaderboard)
    ranking.add_argument("--task", choices=choices("task"), default="walker")
    ranking.add_argument("--all", dest="everyone", action="store_true", help="your own runs too")
    ranking.add_argument("--out", type=Path, metavar="FILE.csv", help="also write a spreadsheet")


def _add_coursework(command: NewCommand) -> None:
    command("homework", coursework.homework).add_argument("folder", type=Path, metavar="DIR")
    command("check", coursework.check).add_argument("file", type=Path, metavar="FILE.py")
    marking = command("mark", coursework.mark)
    marking.add_argument("assignment", type=Path, metavar="ASSIGNMENT.toml")
    marking.add_argument("hand_ins", type=Path, metavar="HANDINS", help="a folder, or a zip")
    marking.add_argument("--out", type=Path, metavar="FILE.csv", help="write a spreadsheet")


def _flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def _add_setting(section: Any, name: str) -> None:
    """Values stay text here: the settings convert and check them."""
    flag, about = _flag(name), ABOUT[name]
    needs = "".join(
        f" Not with --{other}."
        if values == NO_FORMULA
        else f" For {other} {', '.join(map(str, values)).lower()}."
        for other, values in about.needs.items()
    )
    if value_type(name) is bool:
        section.add_argument(flag, action=argparse.BooleanOptionalAction, help=about.help + needs)
    else:
        section.add_argument(flag, metavar="X", help=f"{about.help}{needs} [{allowed(name)}]")
