"""The app without its server, for Streamlit's AppTest."""

from walkerlab.ui.navigation import show_page

if __name__ == "__main__":
    show_page()
