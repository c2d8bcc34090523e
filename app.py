"""Start with `streamlit run app.py`."""

import streamlit as st

from walkerlab.ui.layout import PAGES, open_page

# Set first, or the browser would fetch each page's icon from a font service.
open_page()
st.navigation(
    [
        st.Page(page.file, title=title, icon=page.icon, url_path=title.lower())
        for title, page in PAGES.items()
    ],
    position="top",
).run()
