"""A download that holds what the page's controls say at the moment of the click."""

import secrets
from collections.abc import Callable
from typing import Any

import streamlit as st

from govtext_core.i18n import _
from pages.widgets.tables import download

# The button may be drawn after this runs, so it is looked for until it is there.
_PRESS = """<script>(function press(tries) {{
  const button = document.querySelector(".st-key-{key} button");
  if (!button && tries) setTimeout(press, 50, tries - 1);
  else if (button && !button.dataset.pressed) {{ button.dataset.pressed = true; button.click(); }}
}})(1200)</script>"""


def fresh_download(
    label: str, content: Callable[[], bytes], ending: str, subject: str = "", **options: Any
) -> None:
    """Do what `download` does, but run the page once more first.

    Streamlit's own button serves the file of the page as it was last drawn, and so misses a date that was
    typed just before the click. This one runs the page, which then presses a hidden button of that kind.
    """
    if not st.button(label, icon=":material/download:", **options):
        return
    with st.spinner(_("Writing the report")):
        data = content()
    key = f"fresh_file_{secrets.token_hex(4)}"
    with st.container(key=key):
        download(label, lambda: data, ending, subject, key=f"{key}_button")
        st.html(_PRESS.format(key=key), unsafe_allow_javascript=True)
