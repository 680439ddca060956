"""Whether the promise also holds for the latest messages, without clues, and for each destination."""

import pandas as pd
import streamlit as st

from govtext_core.evaluation.promise import by_destination, policy_outcome
from govtext_core.i18n import _
from govtext_core.routing.answers import LATEST, Answers, latest_fifth
from govtext_core.routing.policy import ROUTE, Policy
from govtext_core.routing.router import Router
from govtext_core.workspace.runs import SavedRun
from pages.widgets.tables import show_table
from pages.widgets.text import section


def show_ways(router: Router, run: SavedRun, test: Answers | None) -> None:
    cases = {(_("validation"), way): answers for way, answers in router.held_out.items()}
    if test and len(latest := latest_fifth(run.corpus.known_times[run.predictions.index].to_numpy())):
        cases[_("test"), LATEST] = test[latest]
    if len(cases) < 2:
        return
    section(_("However messages arrive"))
    st.caption(_("The promise has to hold in each of these cases."))
    percent, rows = [_("Accuracy"), _("Share routed"), _("Right among those")], []
    for (part, way), answers in cases.items():
        routed = policy_outcome(answers, router.policy).loc[ROUTE]
        rows.append((f"{_(way)} ({part})", answers.right[:, 0].mean(), routed["share"], routed["value"]))
    show_table(pd.DataFrame(rows, columns=[_("Case"), *percent]), "ways", percent=percent)


def show_destinations(policy: Policy, part: str, answers: Answers) -> None:
    if (record := by_destination(answers, policy)).empty:
        return
    section(_("Each destination"))
    st.caption(_("On the {rows} messages, with 95% intervals.", rows=part))
    percent = {
        _("Right among those"): record["value"],
        _("Lowest likely"): record["low"],
        _("Highest likely"): record["high"],
    }
    table = pd.DataFrame({_("Department"): record.index, _("Routed there"): record["messages"], **percent})
    show_table(table.reset_index(drop=True), "destinations", percent=percent)
