"""The workbench's navigation."""

import streamlit as st

from govtext_core.i18n import _
from pages.widgets import frame

frame.begin()


def page(name: str, title: str, icon: str) -> st.Page:
    return st.Page(f"pages/{name}.py", title=title, icon=f":material/{icon}:", url_path=name)


frame.show(
    {
        "": [page("home", _("Start"), "home"), page("data", _("Load messages"), "upload_file")],
        _("Explore"): [
            page("corpus", _("Corpus"), "bar_chart"),
            page("augment", _("Augmentation lab"), "science"),
            page("map", _("Map"), "scatter_plot"),
            page("hotspots", _("Hot spots"), "local_fire_department"),
        ],
        _("Train"): [
            page("train", _("Train"), "model_training"),
            page("compare", _("Compare"), "leaderboard"),
            page("models", _("Save and load"), "inventory_2"),
        ],
        _("Review"): [
            page("review", _("Misroutes"), "alt_route"),
            page("suspects", _("Suspect labels"), "rule"),
            page("policy", _("Routing policy"), "tune"),
            page("reports", _("Reports"), "description"),
        ],
        _("Route"): [
            page("route", _("Route a file"), "forward_to_inbox"),
            page("desk", _("Desk"), "support_agent"),
            page("service", _("Model in service"), "published_with_changes"),
        ],
    }
)
