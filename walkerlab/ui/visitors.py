"""Who is looking at this page. The gate has let them in already."""

import hashlib

import streamlit as st

from walkerlab.classroom import HOST, Visitor, new_token
from walkerlab.ui.gate import COOKIE, door, is_shared
from walkerlab.ui.layout import plain

SEEDS_TO_DRAW = 100_000


def visitor() -> Visitor:
    if not is_shared():
        return HOST
    if (found := door().visitor(_token())) is None:
        st.stop()  # they left while this page was being drawn
    return found


def own_seed() -> int:
    """Different for each browser, so that a class's runs are different seeds of one experiment."""
    return int(hashlib.sha256(f"seed {_token()}".encode()).hexdigest(), 16) % SEEDS_TO_DRAW


def sign_out_button() -> None:
    if is_shared():
        who = visitor()
        st.markdown(f"You are **{plain(who.name)}**{', the host' if who.is_host else ''}.")
        if st.button("Sign out", icon=":material/logout:", help="Use this on a borrowed computer."):
            door().leave(_token())
            st.html("<script>location.reload()</script>", unsafe_allow_javascript=True)
            st.stop()


def _token() -> str:
    return st.context.cookies.get(COOKIE) or str(st.session_state.setdefault("token", new_token()))
