"""Streamlit with nothing to work out: no calculator on it can answer sooner."""

import streamlit as st

st.title("Baseline")
if st.text_input("Age"):
    st.html('<p class="result">Result</p>')
