"""The record of the models in service."""

import streamlit as st

from govtext_core.charts.weeks import weekly_chart
from govtext_core.evaluation.monitoring import weekly_rates
from govtext_core.i18n import _
from govtext_core.workspace.desk import Desk
from govtext_core.workspace.runs import list_runs
from pages.widgets.charts import show_chart
from pages.widgets.tables import show_table


def week_by_week(desk: Desk) -> None:
    if desk.routed.empty:
        st.page_link(
            "pages/desk.py",
            label=_("Load a batch at the desk to see these rates."),
            icon=":material/support_agent:",
        )
        return
    weeks = weekly_rates(desk.corpus, desk.routed)
    st.caption(
        _(
            "Hold rate: of all messages, the share left for a person. Override rate: of the checked ones, "
            "which have a label from the desk or an export, the share that went elsewhere than suggested. "
            "It is high while only held messages are checked."
        )
    )
    show_chart(weekly_chart(weeks))
    names = {run.id: run.name for run in list_runs(desk.saved.workspace, with_deleted=True)}
    counts = {
        "week": _("Week beginning"),
        "run_id": _("Model"),
        "messages": _("Messages"),
        "checked": _("Checked"),
    }
    rates = {
        "hold_rate": _("Hold rate"),
        "override_rate": _("Override rate"),
        "automatic_override_rate": _("Override rate of those routed without a person"),
    }
    table = weeks.assign(week=weeks["week"].dt.date, run_id=weeks["run_id"].map(names).fillna("—")).iloc[::-1]
    table = table[[*counts, *rates]].rename(columns=counts | rates)
    with st.expander(_("As a table")):
        show_table(table, "weeks", percent=rates.values(), subject=_("Week by week"))
