"""A routed batch, sorted for the departments that are to get it."""

import pandas as pd

from govtext_core.i18n import _
from govtext_core.routing.policy import HOLD, SHARE
from govtext_core.routing.router import beside


def department_sheets(
    table: pd.DataFrame, routed: pd.DataFrame, labels: pd.Series | None = None
) -> dict[str, pd.DataFrame]:
    """The held messages, then a table for each department. A shared message is in both departments' tables.

    A message that has a label goes there, whatever the model said.
    """
    labels = pd.Series("", routed.index) if labels is None else labels[routed.index]
    settled = labels != ""
    held, shared = (~settled & (routed["decision"] == decision) for decision in (HOLD, SHARE))
    lead = labels.where(settled, routed["predicted"]).mask(held, "")
    partner = routed["second"].where(shared, "")
    added = {
        _("Lead department"): lead,
        _("Co-handler"): partner,
        _("Decision"): routed["decision"].map(_).mask(settled, _("already assigned")),
        _("Suggested"): routed["predicted"],
        _("Confidence"): routed["confidence"],
        _("Keywords"): routed["keywords"],
    }
    rows = beside(table.loc[routed.index], pd.DataFrame(added))
    departments = sorted({*lead.unique(), *partner.unique()} - {""})
    # The blank keeps it apart from a class of the same name; sheet names lose it again.
    sheets = {_(HOLD) + " ": rows[held]} if held.any() or not departments else {}
    return sheets | {name: rows[(lead == name) | (partner == name)] for name in departments}
