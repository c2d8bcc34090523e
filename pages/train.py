"""Choose an algorithm and its noise, train, and see the robot learn."""

from functools import partial

import streamlit as st

from walkerlab.runs.store import Store
from walkerlab.ui import launch, links, live
from walkerlab.ui.layout import errors_shown, is_presenting
from walkerlab.ui.settings_form import settings_form

runs = Store().runs()

if is_presenting():
    controls = st.container(horizontal=True, vertical_alignment="center")
    controls.title("Train a walker")
    front, stage = controls.popover("Settings", icon=":material/tune:").container(), st.container()
else:
    controls, stage = st.columns([1, 2.4], gap="medium")
    controls.title("Train a walker")
    front = controls.container(key="train-form")
advanced = st.expander("Advanced", icon=":material/tune:", key="advanced", on_change="rerun")
noise = None
with controls, errors_shown():
    settings, parent = settings_form(front, advanced, bool(advanced.open), runs)
    noise = settings.used().get("noise_std")
    launch.buttons(settings, parent, runs)
if shown := live.featured(runs, (links.chosen("task") or ["walker"])[0]):
    with stage:
        live.follow(shown, partial(live.stage, chosen_noise=noise))
