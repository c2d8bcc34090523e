"""The part of a bundle that is for people: figures, tables, and a report that opens offline."""

import base64
from dataclasses import dataclass, field
from pathlib import Path

import jinja2
import pandas as pd

from walkerlab.bundles.layout import REPORT_FILE
from walkerlab.episode import Episode
from walkerlab.evaluation.playing import record
from walkerlab.evaluation.scoring import kept_score
from walkerlab.runs.names import slug
from walkerlab.runs.portable import Files
from walkerlab.runs.run import Run
from walkerlab.studies import sources
from walkerlab.studies.results import Results, shortfall
from walkerlab.studies.study import Study
from walkerlab.tasks import get_task
from walkerlab.training.diagnosis import diagnose
from walkerlab.views import files, pictures, study_charts, study_tables, sweep_charts, tables
from walkerlab.views.learning_charts import HOW_TO_READ

TEMPLATE = Path(__file__).with_name("report.html.jinja")
MEDIA_TYPES = {".svg": "image/svg+xml", ".png": "image/png", ".gif": "image/gif"}


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    table: pd.DataFrame | None = None
    pictures: dict[str, str] = field(default_factory=dict)  # each file's caption
    code: str = ""


def run_report(run: Run) -> Files:
    episode = record(run.policy())
    scores = tables.scores([run])
    made = files.run_files(run, episode) | {
        "settings.csv": tables.spreadsheet(tables.settings_of(run)),
        "checks.csv": tables.spreadsheet(tables.checks([run])),
    }
    gait = tables.gaits({"Terrain 0": episode}).rename_axis("Measure").reset_index()
    versions = ", ".join(f"{name} {number}" for name, number in run.identity.versions.items())
    sections = [
        Section("The best actor on terrain 0", _outcome(episode), None, {files.GIF: ""}),
        Section(
            "Figure 2. Training", HOW_TO_READ, tables.as_text(scores), {f"{files.FIGURE_2}.svg": ""}
        ),
        Section("Diagnosis", str(diagnose(run))),
        *_obstacle_sections(run),
        *_episode_sections(),
        Section("Gait", table=gait),
        Section("Settings", f"Trained with {versions}.", tables.as_text(tables.settings_of(run))),
    ]
    if run.settings.code:
        sections.append(Section("Own code", code=run.settings.code))
    known = run.identity
    about = [known.author, known.notes, *_answers(known.predicted, known.concluded)]
    if run.settings.alterations:
        about.append(f"Not the standard task: it has {run.settings.alterations}.")
    return made | {REPORT_FILE: _rendered(run.name, about, sections, made)}


def study_report(study: Study, found: Results, author: str = "", concluded: str = "") -> Files:
    shown = study_charts.leaders(found)
    colours = study_charts.colours_of(study, shown)
    figures = study_charts.score_figures(study, found)
    key = study_charts.how_to_read(shown)
    if study.source == "paper":
        figures |= study_charts.paper_figures(found, colours)
        key += f" Figure 2 differs. {study_charts.PAPER_KEY}"
    figures["Learning curves"] = study_charts.curves(shown, colours, study_charts.usual_axis(found))
    gaits = {}
    if sweep_charts.varies_froude(found):
        for measure in ("speed", "stride_length"):
            figures |= sweep_charts.gait_figures(found, measure)
        figures[sweep_charts.FROUDE_TITLE] = sweep_charts.froude_figure(found)
        gaits["gaits.csv"] = tables.spreadsheet(sweep_charts.gait_table(found))
    stems = {title: slug(title).lower().replace(".", "") for title in figures}
    made = gaits | files.figure_files({stems[title]: figure for title, figure in figures.items()})
    made["results.csv"] = tables.spreadsheet(study_tables.seeds(found))
    made["checks.csv"] = tables.spreadsheet(
        tables.checks([r for f in found.values() for r in f.runs])
    )
    episodes = {label: _opening(result.median_run) for label, result in shown.items()}
    clips = {f"gait-{n}-{slug(label).lower()}.gif": label for n, label in enumerate(episodes, 1)}
    made |= {name: pictures.clip(episodes[label]) for name, label in clips.items()}
    sections = [
        Section("Results", " ".join(study_tables.cautions(found)), study_tables.summary(found)),
        Section(
            "Figures",
            key,
            None,
            {f"{stems[t]}.svg": t for t in figures},
        ),
        Section("Which setting wins", table=study_tables.chances(shown)),
        Section("Gaits", "Each setting's median seed, on terrain 0.", None, clips),
    ]
    about = [author, *_answers(study.predicted, concluded)]
    about += [shortfall(study, found), *study_tables.shrunk(study)]
    if study.source:
        verdicts = study_tables.claims(study.source, found)
        sections.insert(0, Section("Claims", study_tables.HOW_JUDGED, verdicts))
    if study.source == "paper" and sources.MIDDLE in episodes:
        median = shown[sources.MIDDLE].median_run
        made |= files.episode_files(record(median.policy()), median.name)
        sections += _episode_sections(f"The median seed of {sources.MIDDLE}.")
    return made | {REPORT_FILE: _rendered(study.title, about, sections, made)}


def _answers(predicted: str, concluded: str) -> list[str]:
    told = {"Predicted": predicted, "Concluded": concluded}
    return [f"{label}: {text}" for label, text in told.items() if text]


def _opening(run: Run) -> Episode:
    """Just enough of terrain 0 for a clip."""
    steps = round(pictures.CLIP_SECONDS / get_task(run.settings.task).dt)
    return record(run.policy(), max_steps=steps)


def _outcome(episode: Episode) -> str:
    return f"Reward {episode.total_reward:.1f}: {episode.outcome} after {episode.duration:g} s."


def _obstacle_sections(run: Run) -> list[Section]:
    score = kept_score(run)
    if not score or not score.has_obstacles:
        return []
    return [Section("Where it fails", table=tables.obstacles(score))]


def _episode_sections(text: str = "") -> list[Section]:
    traces = {f"{stem}.svg": "" for stem in files.FIGURE_4.values()}
    return [
        Section("Figure 3. Frame by frame", text, pictures={files.FIGURE_3: ""}),
        Section("Figure 4. Motor torques and joint angles", text, pictures=traces),
    ]


def _rendered(title: str, about: list[str], sections: list[Section], made: Files) -> bytes:
    def inline(name: str) -> str:
        return (
            f"data:{MEDIA_TYPES[Path(name).suffix]};base64,{base64.b64encode(made[name]).decode()}"
        )

    template = jinja2.Template(TEMPLATE.read_text("utf-8"), autoescape=True, trim_blocks=True)
    return template.render(title=title, about=about, sections=sections, inline=inline).encode()
