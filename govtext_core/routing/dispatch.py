"""A routed batch, sorted for the departments that are to get it."""

import pandas as pd

from govtext_core.corpus.class_names import in_todays_names
from govtext_core.corpus.corpus import Corpus
from govtext_core.corpus.matching import CO_HANDLER
from govtext_core.corpus.urgency import URGENT_WORDS, urgent_first
from govtext_core.i18n import N_, _
from govtext_core.routing.policy import HOLD, ROUTE, SHARE
from govtext_core.routing.router import RANKED_COLUMNS, beside
from govtext_core.tables.cells import label_key

CLASS_COLUMNS = [name for name, _confidence in RANKED_COLUMNS]
# The English names are the command line's. The workbench translates them, like any other sentence.
_HEADINGS = (
    *(N_("predicted"), N_("confidence"), N_("second"), N_("second_confidence")),
    *(N_("third"), N_("third_confidence"), N_("decision"), N_("keywords"), N_("urgent_words")),
)


def in_readers_language(routed: pd.DataFrame) -> pd.DataFrame:
    """Translate the headings and the decisions of `Router.route`."""
    decisions = routed["decision"].map({decision: _(decision) for decision in (ROUTE, SHARE, HOLD)})
    return routed.assign(decision=decisions).rename(columns={name: _(name) for name in _HEADINGS})


def likeliest_classes(said: pd.Series) -> dict[str, float]:
    """Return the classes in one row of `Router.route` with their confidence. A merged class is given once."""
    likeliest: dict[str, float] = {}
    for place, confidence in RANKED_COLUMNS:
        if pd.notna(said.get(place)):
            likeliest.setdefault(said[place], float(said[confidence]))
    return likeliest


def for_todays_classes(routed: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    """Bring a model's answers, given in the file's class names, up to date with the corpus's classes.

    A message that was shared between two classes that are now one is routed to it. One that would go to a
    class that is set aside is held.
    """
    columns = routed.columns.intersection(CLASS_COLUMNS)
    routed = routed.assign(**{column: in_todays_names(routed[column], corpus) for column in columns})
    if not corpus.renamed:
        return routed
    closed = {label_key(old) for old, new in corpus.renamed.items() if not new}
    closed -= {label_key(name) for name in corpus.labels.unique()}
    names = [name for name in pd.unique(routed[["predicted", "second"]].stack()) if label_key(name) in closed]
    shared = routed["decision"] == SHARE
    decision = routed["decision"].mask(shared & (routed["predicted"] == routed["second"]), ROUTE)
    is_closed = routed["predicted"].isin(names) | (shared & routed["second"].isin(names))
    return routed.assign(decision=decision.mask(is_closed, HOLD))


def department_sheets(
    table: pd.DataFrame, routed: pd.DataFrame, labels: pd.Series | None = None
) -> dict[str, pd.DataFrame]:
    """Return the held messages, then a table for each department. Urgent messages lead each.

    A shared message is in both departments' tables. One that has a label goes there, whatever the model said.
    """
    routed = routed.loc[urgent_first(routed[URGENT_WORDS])]
    labels = pd.Series("", routed.index) if labels is None else labels[routed.index]
    settled = labels != ""
    held, shared = (~settled & (routed["decision"] == decision) for decision in (HOLD, SHARE))
    lead = labels.where(settled, routed["predicted"]).mask(held, "")
    partner = routed["second"].where(shared, "")
    added = {
        _("Lead department"): lead,
        _(CO_HANDLER): partner,
        _("Decision"): routed["decision"].map(_).mask(settled, _("already assigned")),
        _("Suggested"): routed["predicted"],
        _("Confidence"): routed["confidence"],
        _("Keywords"): routed["keywords"],
        _("Urgent words"): routed[URGENT_WORDS],
    }
    rows = beside(table.loc[routed.index], pd.DataFrame(added))
    departments = sorted({*lead.unique(), *partner.unique()} - {""})
    # The blank keeps it apart from a class of the same name; sheet names lose it again.
    sheets = {_(HOLD) + " ": rows[held]} if held.any() or not departments else {}
    return sheets | {name: rows[(lead == name) | (partner == name)] for name in departments}
