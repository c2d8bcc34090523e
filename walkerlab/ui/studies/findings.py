"""What a study found."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import streamlit as st

from walkerlab.gait.measures import MEASURES
from walkerlab.runs.names import slug
from walkerlab.runs.run import Run
from walkerlab.studies import sources
from walkerlab.studies.results import Results, has_actors
from walkerlab.studies.study import Study
from walkerlab.ui import cached, links, pickers
from walkerlab.ui.downloads import download, figure_downloads
from walkerlab.ui.layout import chart, plain
from walkerlab.ui.links import tabs
from walkerlab.ui.studies import claims_tab, paper_tabs, shipped_tabs
from walkerlab.views import study_charts, study_tables, sweep_charts, tables
from walkerlab.views.figure import Figure
from walkerlab.views.palette import RUN_COLOURS
from walkerlab.views.pictures import CLIP_SECONDS


def show(
    study: Study, found: Results, runs: Sequence[Run | None], every_run: Sequence[Run]
) -> None:
    scores, curves = partial(_scores, study, found), partial(_curves, study, found)
    views: dict[str, Any] = {"Scores": scores}
    if study.source == "paper":
        curves = partial(_paper_curves, study, found)
        views = {"Curves": curves} | views
    if study.source:
        views["Claims"] = partial(claims_tab.show, study.source, found)
    views["Curves"] = curves
    if has_actors(found):
        views["Gaits"] = partial(_gaits, found)
    if not study.source and sweep_charts.swept_numbers(found):
        measures = {"Gait measures": partial(_gait_measures, study, found)}
        # Scores in different worlds do not compare, so there the gait leads.
        views = measures | views if sweep_charts.varies_froude(found) else views | measures
    if study.source == "paper":
        if sources.MIDDLE in found:
            views["Figures 3 and 4"] = partial(paper_tabs.test_episode, found[sources.MIDDLE])
        views["The 500-step cap"] = partial(paper_tabs.cap, study, found)
        views["Both sizes"] = partial(shipped_tabs.sizes, every_run)
        views["Its noise order"] = shipped_tabs.noise_order
    views["Runs"] = partial(_runs, study, found, runs)
    tabs(views, key=f"{study.source or 'sweep'}-view")
    if lines := study_tables.shrunk(study):
        changes = st.expander(f"Settings that the {study.scale} scale changes")
        changes.markdown("\n".join(f"- {plain(line)}" for line in lines))


def progress_table(study: Study, runs: Sequence[Run | None], height: Any = "auto") -> None:
    bars = {"Progress": st.column_config.ProgressColumn(min_value=0, max_value=1, format="percent")}
    table = study_tables.progress(study, runs).round({"Progress": 2})
    table = table.sort_values("Status", key=lambda status: status != "running", kind="stable")
    st.dataframe(table, hide_index=True, column_config=bars, height=height)


def _scores(study: Study, found: Results) -> None:
    figures = study_charts.score_figures(study, found)
    key = "A ring for each seed; a bar for their mean, in its 95% interval."
    key = " ".join([key, *study_tables.cautions(found)])
    _figures(study, figures, key, columns=2 if len(found) <= len(RUN_COLOURS) else 1)
    st.dataframe(study_tables.summary(found), hide_index=True)
    if len(chances := study_tables.chances(study_charts.leaders(found))):
        st.subheader("Which setting wins")
        st.dataframe(chances, hide_index=True)


def _curves(study: Study, found: Results) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        shown = _few(found)
        axis = pickers.axis(study_charts.usual_axis(found), "against")
    if shown:
        colours = study_charts.colours_of(study, shown)
        key = " ".join([study_charts.how_to_read(shown), *study_tables.cautions(shown)])
        _figures(study, {"Learning curves": study_charts.curves(shown, colours, axis)}, key)


def _paper_curves(study: Study, found: Results) -> None:
    key = study_charts.PAPER_KEY
    figures = study_charts.paper_figures(found, study_charts.colours_of(study, found))
    _figures(study, figures, " ".join([key, *study_tables.cautions(found)]), columns=2)
    paper_tabs.beside_the_curves(study, found)


def _gaits(found: Results) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        shown, terrain = _few(found), pickers.terrain()
    st.caption(f"The first {CLIP_SECONDS} s of each setting's median seed.")
    grid, episodes = st.grid(3, min_column_width=300), {}
    for label, result in shown.items():
        recording = cached.recording(result.median_run, "best", terrain)
        episodes[label] = recording.episode
        with grid.cell(), st.container(gap="xsmall"):
            st.markdown(f"**{plain(label)}** · reward {recording.episode.total_reward:.0f}")
            st.image(cached.clip(recording), width="stretch", alt=f"The gait of {label}")
    st.dataframe(tables.gaits(episodes), height="content")


def _gait_measures(study: Study, found: Results) -> None:
    names = {name: str(field.title) for name, field in MEASURES.items()}
    measure = links.option(
        st.selectbox, "Measure", names, "speed", "measure", width=300, label_visibility="collapsed"
    )
    with st.spinner("Measuring the gaits"):
        figures = sweep_charts.gait_figures(found, measure)
    _figures(study, figures, f"{MEASURES[measure].description} {sweep_charts.GAIT_KEY}", columns=2)
    if sweep_charts.varies_froude(found):
        froude = {sweep_charts.FROUDE_TITLE: sweep_charts.froude_figure(found)}
        _figures(study, froude, sweep_charts.FROUDE_KEY)
    download("Every seed, as CSV", tables.spreadsheet(sweep_charts.gait_table(found)), "gaits.csv")


def _runs(study: Study, found: Results, runs: Sequence[Run | None]) -> None:
    progress_table(study, runs)
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Open them in Compare", icon=":material/monitoring:"):
            pickers.go_to_compare([run for run in runs if run])
        download("Every seed, as CSV", tables.spreadsheet(study_tables.seeds(found)), "results.csv")


def _few(found: Results) -> Results:
    if len(found) <= len(RUN_COLOURS):
        return found
    best = list(study_charts.leaders(found))
    chosen = st.multiselect("Settings", list(found), best, max_selections=len(RUN_COLOURS))
    return {label: found[label] for label in chosen}


def _figures(study: Study, figures: Mapping[str, Figure], key: str, columns: int = 1) -> None:
    places = st.columns(max(1, min(columns, len(figures))))
    for index, (title, figure) in enumerate(figures.items()):
        with places[index % len(places)]:
            st.markdown(f"**{plain(title)}**")
            chart(figure, title)
            titled = partial(figure.titled, f"{study.title}: {title}", [key])
            figure_downloads(titled, slug(title).lower())
    st.caption(key)
