"""How every page begins: with the navigation and, on a shared server, the passcode."""

import os
import re
import secrets
import time

import streamlit as st

from walkerlab.classroom import HOST, Door, Visitor, is_loopback
from walkerlab.errors import LabError
from walkerlab.runs.names import MAX_NAME_LENGTH
from walkerlab.ui.layout import errors_shown, navigation, plain

COOKIE, COOKIE_DAYS = "walkerlab", 30
REFUSAL_SECONDS = 1  # which makes guessing slow


def open_page(title: str) -> None:
    """Every page starts with this."""
    if "has_navigation" not in st.session_state:
        # Until it has seen st.navigation, a server sends a link straight to the file in pages/.
        navigation()
        st.rerun()
    st.set_page_config(f"{title} · walkerlab", "🦿")
    if is_shared():
        with errors_shown():
            if _door().visitor(_token()):
                return
            _ask_for_passcode()
        st.stop()


def is_shared() -> bool:
    return not is_loopback(st.get_option("server.address")) or bool(os.getenv("WALKERLAB_PASSCODE"))


def visitor() -> Visitor:
    if not is_shared():
        return HOST
    if (found := _door().visitor(_token())) is None:
        st.rerun()  # they have left, in another tab
    return found


def sign_out_button() -> None:
    if is_shared():
        who = visitor()
        st.markdown(f"You are **{plain(who.name)}**{', the host' * who.is_host}.")
        if st.button("Sign out", icon=":material/logout:", help="Do so on a borrowed computer."):
            _door().leave(_token())
            st.session_state["token"] = secrets.token_hex(16)
            st.rerun()


@st.cache_resource(show_spinner=False)
def _door() -> Door:
    is_announced = os.getenv("WALKERLAB_HOST_CODE") and os.getenv("WALKERLAB_PASSCODE")
    door = Door()
    if not is_announced:
        print(f"\n{door.notice}\n", flush=True)
    return door


def _token() -> str:
    if "token" not in st.session_state:
        kept = str(st.context.cookies.get(COOKIE))
        is_ours = re.fullmatch("[0-9a-f]{32}", kept)
        st.session_state["token"] = kept if is_ours else secrets.token_hex(16)
    return str(st.session_state["token"])


def _ask_for_passcode() -> None:
    cookie = f"{COOKIE}={_token()}; max-age={COOKIE_DAYS * 86400}; path=/; samesite=lax"
    st.html(f'<script>document.cookie = "{cookie}"</script>', unsafe_allow_javascript=True)
    with st.container(horizontal_alignment="center"), st.form("entrance", width=420):
        st.title("walkerlab")
        name = st.text_input("Your name", max_chars=MAX_NAME_LENGTH, autocomplete="name")
        code = st.text_input("Passcode", max_chars=200, type="password", autocomplete="off")
        st.caption("The host finds the passcode in the terminal that runs this server.")
        if st.form_submit_button("Come in", type="primary"):
            try:
                _door().admit(_token(), code, name)
            except LabError as error:
                time.sleep(REFUSAL_SECONDS)
                st.error(plain(str(error)))
            else:
                st.rerun()
