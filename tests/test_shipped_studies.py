import re
from dataclasses import replace

import pandas as pd
import pytest

from walkerlab import LabError
from walkerlab.bundles.packing import pack_study
from walkerlab.paths import HOME, SHIPPED_STUDIES
from walkerlab.studies import ordering, sources
from walkerlab.studies.claims import CLAIMS
from walkerlab.studies.conduct import lacking_runs
from walkerlab.studies.results import Result, measures_of, results
from walkerlab.studies.seed_tables import read_table
from walkerlab.studies.shelf import StoredStudy, scan_studies
from walkerlab.studies.weightless import shipped_episode
from walkerlab.views import claim_views, study_charts
from walkerlab.views import ordering as ordering_views

PAGE = " ".join((HOME / "docs" / "results.md").read_text("utf-8").split())


def found_in(folder, store):
    stored = StoredStudy.open(SHIPPED_STUDIES / folder)
    return results(stored.study, stored.runs(store.runs()))


def test_they_are_whole_and_small_and_their_commands_still_make_them(store):
    shipped = {stored.path.name: stored for stored in scan_studies(store)[0]}
    assert {"paper", "paper-large", "cheetah", "cheetah-long", "noise"} <= shipped.keys()
    for folder, stored in shipped.items():
        study, runs = stored.study, stored.runs(store.runs())
        assert not any(run and run.checkpoint.replay for run in runs)
        assert not lacking_runs(study, runs), folder
        if study.source:
            assert study.id == sources.source_study(study.source, study.scale).id
    assert len({run.name for run in store.runs()}) == len(store.runs())
    folders = [HOME / "checkpoints" / name for name in ("examples", "studies", "assignments")]
    assert sum(file.stat().st_size for f in folders for file in f.rglob("*.*")) < 40e6


@pytest.mark.parametrize("folders", [("paper-large", "paper"), ("cheetah-long", "cheetah")])
def test_the_docs_give_their_verdicts(folders, store):
    columns = [measures_of(found_in(folder, store)) for folder in folders]
    for claim in CLAIMS[folders[-1]]:
        verdicts = " | ".join(f"**{claim.verdict(measures)}**" for measures in columns)
        assert f"| {claim.name}. {claim.text} | {verdicts} |" in PAGE


@pytest.mark.parametrize(("folder", "size"), [("paper-large", "4 × 1024"), ("paper", "2 × 64")])
def test_the_docs_give_every_seed_as_its_log_has_it(folder, size, store):
    found = found_in(folder, store)
    for label in (sources.DDPG, *sources.NOISE_LABELS):
        logs = [pd.read_csv(run.path / "episodes.csv") for run in found[label].runs]
        last = ", ".join(f"{log['reward'].tail(100).mean():.0f}" for log in logs)
        scores = ", ".join(f"{score.mean:.0f}" for score in found[label].scores)
        assert re.search(rf"\| {label} \| {size} \| {last} \|[^|]+\|[^|]+\| {scores} \|", PAGE)


def test_a_large_run_has_its_score_and_its_episode_but_no_actor(store):
    ppo = found_in("paper-large", store)[sources.MIDDLE]
    run, episode = ppo.runs[0], shipped_episode(ppo.runs[0])
    assert (run.settings.actor_width, len(run.log()), run.has_actor) == (1024, 5000, False)
    assert episode.total_reward == pytest.approx(ppo.scores[0].returns[0], abs=0.01)
    assert episode.outcome == ppo.scores[0].outcomes[0]
    with pytest.raises(LabError, match="without actors"):
        pack_study(StoredStudy.open(SHIPPED_STUDIES / "paper-large"), store)


def test_the_bands_of_figure_2_run_from_the_lowest_seed_to_the_highest(store):
    found = found_in("paper-large", store)
    *_, figure = study_charts.paper_figures(found, study_charts.PAPER_COLOURS).values()
    end = figure.datasets["bands"].query("run == @sources.HIGH").iloc[-1]
    logs = [pd.read_csv(run.path / "episodes.csv") for run in found[sources.HIGH].runs]
    last = [log["reward"].tail(100).mean() for log in logs]
    assert (end["low"], end["high"]) == pytest.approx((min(last), max(last)))


def test_ppo_is_compared_with_a_shorter_ddpg_at_its_count_of_episodes(store):
    found = found_in("paper", store)
    ppo, ddpg = found[sources.MIDDLE], found[sources.DDPG]
    assert measures_of(found)[sources.MIDDLE]["final_at_equal"] == ppo.measures["final"]
    assert "as far as DDPG ran" not in claim_views.conclusion("paper", found)
    shorter = [replace(run, settings=run.settings.changed(episodes=300)) for run in ddpg.runs]
    found[sources.DDPG] = Result(ddpg.label, shorter, ddpg.scores)
    logs = [pd.read_csv(run.path / "episodes.csv") for run in ppo.runs]
    by_hand = [log.query("200 < episodes <= 300")["reward"].mean() for log in logs]
    assert measures_of(found)[sources.MIDDLE]["final_at_equal"] == pytest.approx(by_hand)
    assert "after 300 episodes" in claim_views.conclusion("paper", found)


def test_the_search_takes_the_variant_with_most_claims_and_then_the_nearest_reward():
    def rows(variant, finals):
        measures = {"final": finals, "early": [0, 1, 2], "learning_time": [3, 2, 1]}
        return pd.DataFrame({"variant": variant, "setting": sources.NOISE_LABELS} | measures)

    far, near, *others = ordering.VARIANTS
    tables = [rows(far, [100, 300, 200]), rows(near, [50, 160, 100])]
    table = pd.concat(tables + [rows(variant, [200, 150, 100]) for variant in others])
    assert ordering.claims_seen(table, far) == ["P2", "P4"]
    assert ordering.claims_seen(table, others[0]) == []
    assert ordering.leading_variant(table) == near


def test_the_search_is_shipped_whole_and_confirmed_on_other_seeds():
    search, confirming = read_table(ordering.SEARCH), read_table(ordering.CONFIRMING)
    studies = ordering.search_study(), ordering.confirming_study(ordering_views.leader())
    for table, study in zip((search, confirming), studies, strict=True):
        assert len(table) == len(study.slots) and (table["study"] == study.id).all()
    assert not {*search["seed"]} & {*confirming["seed"]}
    assert ordering_views.conclusion() in PAGE
