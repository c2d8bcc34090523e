"""Start with `streamlit run app.py`."""

from walkerlab.ui.layout import navigation

navigation().run()
