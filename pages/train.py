"""Choose an algorithm and its noise, train, and see the robot learn."""

from functools import partial

import streamlit as st

from walkerlab.runs.store import Store
from walkerlab.ui import launch, links, live
from walkerlab.ui.layout import errors_shown
from walkerlab.ui.settings_form import settings_form

runs = Store().runs()

controls, stage = st.columns([1, 2.4], gap="medium")
advanced = st.expander("Advanced", icon=":material/tune:")
noise = None
with controls, errors_shown():
    st.title("Train a walker")
    settings, parent = settings_form(st.container(), advanced, runs)
    noise = settings.used().get("noise_std")
    launch.buttons(settings, parent, runs)
if shown := live.featured(runs, (links.chosen("task") or ["walker"])[0]):
    with stage:
        live.follow(shown, partial(live.stage, chosen_noise=noise))
