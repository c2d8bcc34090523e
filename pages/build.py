"""Change the body, the ground and the goal, with a walker trying them at once."""

import streamlit as st

from walkerlab.errors import SettingsError
from walkerlab.runs.store import Store
from walkerlab.settings import World, world_of
from walkerlab.training.parents import same_robot
from walkerlab.ui import links, pickers, player
from walkerlab.ui.build import body_tab, goal_tab, ground_tab, trial
from walkerlab.ui.layout import errors_shown, plain
from walkerlab.ui.setting_widgets import in_labels

runs = Store().runs()
walkers = [run for run in runs if run.has_actor and same_robot(run, "walker")]

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Build", width="content")
    run, terrain = pickers.run(walkers, "Policy that tries it", "policy"), pickers.terrain()
    everything = [*World.model_fields.keys() - {"task"}, "goal", "speed"]
    st.button("Reset", icon=":material/undo:", on_click=links.forget, args=everything)

stage = st.container(gap="xsmall")
tabs = links.all_tabs(["Body", "Ground", "Goal"], key="change")
with tabs["Body"]:
    body = body_tab.choose()
with tabs["Ground"]:
    ground = ground_tab.choose(terrain)
with tabs["Goal"]:
    reward = goal_tab.choose(body["thigh_length"] + body["shin_length"])
    pay, names = st.columns([5, 4], gap="medium")
with names:
    goal_tab.show_names()

with stage, errors_shown():
    try:
        world = world_of(**body, **ground, reward=reward)
    except SettingsError as error:
        # As tall as the walker, so that nothing moves under a point that is being dragged.
        st.container(height=player.PREVIEW_HEIGHT + 54, border=False).warning(
            plain(in_labels(error))
        )
    else:
        episode = trial.show(run, world, terrain, runs)
        with pay:
            goal_tab.show_pay(episode, run.name)
