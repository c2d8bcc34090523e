"""Start with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from walkerlab.ui.gate import Gate
from walkerlab.ui.navigation import show_page
from walkerlab.ui.server import lifespan

app = st.App(show_page, middleware=[Middleware(Gate)], lifespan=lifespan)
