"""Start with `streamlit run app.py`."""

import streamlit as st

from walkerlab.ui.layout import PAGES

st.navigation(
    [
        st.Page(page.file, title=title, icon=page.icon, url_path=title.lower())
        for title, page in PAGES.items()
    ],
    position="top",
).run()
