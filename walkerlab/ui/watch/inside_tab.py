"""What the critic expects, how large the noise is, and which inputs the policy uses."""

import streamlit as st

from walkerlab.errors import LabError
from walkerlab.evaluation.values import decision_rows
from walkerlab.runs.run import Run
from walkerlab.ui import cached, player
from walkerlab.ui.layout import plain

NO_CRITIC = (
    "This actor has no critic with it, so its estimates and its noise are not shown. A run keeps "
    "the critic of its best actor and of its snapshots; a bundle or an example keeps only the best "
    "one's. Older runs have none, and in a shipped study only seed 1 has one."
)
KEY = """\
- **The critic** estimates the discounted return, with γ = {discount:g} for each decision, of the \
learner's own reward: {paid}. It values the *noisy* policy of training{entropy}. This episode \
has no noise, so its return is often a little higher. Unless the robot falls, the return ends \
with the critic's last estimate.
- **TD error** is the reward, plus γ × the next estimate, minus this estimate. It is below zero \
when things go worse than the critic expected.
- **Actions and noise**: the band is one standard deviation of the noise at that point of training.
- **Inputs**: how much the actions would change, if that group of inputs were at its mean.
"""


def show(recording: cached.Recording, run: Run, actor: str | int) -> None:
    if len(decision_rows(recording.episode)) < 2:
        raise LabError("This episode ended at its first decision, so there is nothing to show.")
    critic, s = run.critic(actor), run.settings
    if not critic:
        st.info(NO_CRITIC)
    player.replay(cached.inside(recording, run, actor, critic), key="inside")
    entropy = ", and adds SAC's pay for entropy" if s.algo == "sac" else ""
    st.markdown(KEY.format(discount=s.discount, paid=plain(s.paid), entropy=entropy))
