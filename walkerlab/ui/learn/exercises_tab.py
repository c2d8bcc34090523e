"""Predict, try, and compare."""

import streamlit as st

from walkerlab.lessons.exercises import EXERCISES
from walkerlab.ui import links
from walkerlab.ui.visitors import own_seed


def show() -> None:
    titles = {title: title for title in EXERCISES}
    title = links.option(st.segmented_control, "Exercise", titles, next(iter(titles)), "exercise")
    exercise = EXERCISES[title]
    st.subheader(exercise.question)
    predict, attempt = st.columns([2, 3], gap="large")
    prediction = predict.radio(
        "Your prediction",
        exercise.predictions,
        None,
        key=f"predict-{title}",
        persist_state="session",
    )
    with attempt:
        if prediction is None:
            st.info("Predict first.")
            return
        with st.container(horizontal=True):
            link = exercise.link(own_seed())
            st.link_button("Try it", link, type="primary", icon=":material/open_in_new:")
            fallback = (
                "Short of time? The shipped results" if exercise.sweep else "The other walker"
            )
            st.link_button(fallback, exercise.shipped_link)
        steps = [*exercise.steps, "Were you right? Say in one sentence what you would now predict."]
        st.markdown("\n".join(f"1. {step}" for step in steps))
