"""A study's progress, results and verdicts, as tables and sentences."""

from collections.abc import Sequence
from itertools import combinations

import pandas as pd

from walkerlab.presets.paper import STATED_IN_PAPER
from walkerlab.runs.run import Run
from walkerlab.settings import ABOUT
from walkerlab.studies import sources
from walkerlab.studies.claims import CLAIMS, Above, Measures
from walkerlab.studies.results import MEASURES, Results, measures_of, study_score
from walkerlab.studies.statistics import FEWEST_SEEDS, Estimate, chance_of_beating, mean_of
from walkerlab.studies.study import Source, Study
from walkerlab.tasks import get_task
from walkerlab.views.tables import shown, with_worlds

HOW_JUDGED = (
    "Each claim is tested by differences between means, with 95% intervals. It holds if all its "
    "intervals are above 0, and does not hold if one is below 0. Otherwise it is inconclusive."
)


def progress(study: Study, runs: Sequence[Run | None]) -> pd.DataFrame:
    rows = []
    for slot, run in zip(study.slots, runs, strict=True):
        status, share = "not started", 0.0
        if run and run.has_ended:
            status, share = run.condition if study_score(run) else "not scored", 1.0
        elif run:
            status, share = run.status, run.checkpoint.plan.progress(run.counters)
        rows.append((slot.label, slot.settings.seed, status, share, run.name if run else ""))
    return pd.DataFrame(rows, columns=["Setting", "Seed", "Status", "Progress", "Run"])


def tally(progress_table: pd.DataFrame) -> str:
    counts = progress_table["Status"].value_counts()
    return ", ".join(f"{count} {status}" for status, count in counts.items())


def summary(found: Results) -> pd.DataFrame:
    courses = all(get_task(result.settings.task).has_course for result in found.values())
    names = ["score", *(("finished", "final") if courses else ("speed", "on_back"))]
    if any(result.settings.reward for result in found.values()):
        names = ["score", "survived", "speed"]
    table = pd.DataFrame(
        {"Setting": label, "Seeds": len(result.runs)}
        | {
            MEASURES[name].label: MEASURES[name]
            .estimate(result.measures[name])
            .shown(MEASURES[name].pattern)
            for name in names
        }
        for label, result in found.items()
    )
    return with_worlds(table, [result.settings for result in found.values()])


def seeds(found: Results) -> pd.DataFrame:
    """A row for each run, with every measure."""
    return pd.DataFrame(
        {"setting": label, "seed": run.settings.seed, "run": run.name, "status": run.condition}
        | {name: values[index] for name, values in result.measures.items()}
        for label, result in found.items()
        for index, run in enumerate(result.runs)
    )


def cautions(found: Results) -> list[str]:
    fewest = min(len(result.runs) for result in found.values())
    notes = []
    if fewest < FEWEST_SEEDS:
        notes.append(
            f"Too few seeds: a setting with fewer than {FEWEST_SEEDS} gets no band or interval."
        )
    runs = [run for result in found.values() for run in result.runs]
    if any(result.settings.alterations for result in found.values()):
        notes.append("Scores in an altered world are not standard, and compare only within it.")
    if idle := sum(run.checkpoint.updates == 0 for run in runs):
        notes.append(f"{idle} of the runs ended before their first update, and learned nothing.")
    if diverged := sum(run.status == "diverged" for run in runs):
        notes.append(
            f"{diverged} of the runs diverged. Each counts with its best actor until then."
        )
    return notes


def chances(found: Results) -> pd.DataFrame:
    """A row for each pair of settings in one world, the higher-scoring one first."""
    ranked = sorted(found.values(), key=lambda result: -mean_of(result.means).value)
    rows = [
        (first.label, second.label, chance_of_beating(first.means, second.means).shown(".0%"))
        for first, second in combinations(ranked, 2)
        if first.settings.world == second.settings.world
    ]
    return pd.DataFrame(rows, columns=["A seed of", "beats a seed of", "with probability"])


def claims(source: Source, found: Results) -> pd.DataFrame:
    measures = measures_of(found)
    return pd.DataFrame(
        {
            "Claim": f"{claim.name}. {claim.text}",
            "Verdict": claim.verdict(measures),
            "The source": claim.reported,
            "Ours": "\n".join(_compared(comparison, measures) for comparison in claim.comparisons),
        }
        for claim in CLAIMS[source]
    )


def _compared(comparison: Above, measures: Measures) -> str:
    label, pattern = MEASURES[comparison.measure]

    def side(which: str | float) -> str:
        if not isinstance(which, str):
            return format(which, pattern)
        values = measures.get(which, {}).get(comparison.measure, [])
        return f"{Estimate(mean_of(values).value).shown(pattern)} ({which})"

    lead = comparison.lead(measures).shown(pattern)
    return f"{label}: {side(comparison.first)} minus {side(comparison.second)} is {lead}"


def cap_cost(ddpgs: Results) -> pd.DataFrame:
    """The summary, with how often the cap cut the last training episodes short."""
    table = summary(ddpgs)
    table.insert(1, "Cap", [result.settings.episode_cap for result in ddpgs.values()])
    table["Last 100 cut by the cap"] = [
        mean_of(
            [log["length"].tail(100).ge(result.settings.episode_cap).mean() for log in result.logs]
        )
        .within(0, 1)
        .shown(".0%")
        for result in ddpgs.values()
    ]
    return table


def shrunk(study: Study) -> list[str]:
    """Exactly how a source's study differs from its full scale."""
    if not study.source or study.scale == "full":
        return []
    full = {group.label: group for group in sources.source_study(study.source, "full").groups}
    lines: dict[str, list[str]] = {}
    for group in study.groups:
        if not (whole := full.get(group.label)):
            continue
        stated = STATED_IN_PAPER.get(whole.settings["algo"], {}) if study.source == "paper" else {}
        changes = [
            f"{ABOUT[name].label.lower()} {shown(value)} "
            f"({'paper' if name in stated else 'full'}: {shown(whole.settings.get(name))})"
            for name, value in group.settings.items()
            if value != whole.settings.get(name)
        ]
        if len(group.seeds) != len(whole.seeds):
            changes.insert(0, f"seeds {len(group.seeds)} (full: {len(whole.seeds)})")
        lines.setdefault(", ".join(changes), []).append(group.label)
    return [f"{' / '.join(labels)}: {changes}." for changes, labels in lines.items() if changes]
