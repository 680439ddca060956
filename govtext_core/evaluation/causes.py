"""The named causes of a misroute, and the step that mends each."""

from typing import NamedTuple

import pandas as pd

from govtext_core.i18n import N_, _

FEW_EXAMPLES = 10  # labelled messages of a class
_MOST_NAMED = 2

WRONG_PLACE = N_("Right function, wrong place")
WRONG_LEVEL = N_("Wrong level")
TWO_NAMES = N_("Two names for one unit")
OVERLAP = N_("Overlapping duties")
CATCH_ALL = N_("A catch-all class")
TOO_FEW = N_("Too few examples")
TOO_SHORT = N_("Too little text")
WRONG_LABEL = N_("Label probably wrong")
SLIP = N_("Against the usual practice")
UNCLEAR = N_("No clear cause")


class Cause(NamedTuple):
    meaning: str
    step: str
    is_mutual: bool = False  # it lies in a pair of classes, whichever way a message went


CAUSES = {
    WRONG_PLACE: Cause(
        N_("It went to the same kind of unit in another district or street."),
        N_("Record the district and street with each message, load them as place columns, and retrain."),
    ),
    WRONG_LEVEL: Cause(
        N_("It went too high or too low, between city, district and street."),
        N_("Agree which level takes these matters, and correct the messages that depart from that."),
        is_mutual=True,
    ),
    TWO_NAMES: Cause(
        N_("The two names seem to mean one unit: one is short for the other, or took its place."),
        N_("Merge the two classes, and retrain."),
        is_mutual=True,
    ),
    OVERLAP: Cause(
        N_("Like messages have gone to both units, so the text cannot decide between them."),
        N_("Have the two agree who takes what. Until then, send such messages to both."),
        is_mutual=True,
    ),
    CATCH_ALL: Cause(
        N_("One side is a class for everything else, which holds messages on every subject."),
        N_("Give its commonest subjects a class of their own, and relabel those that a unit could take."),
        is_mutual=True,
    ),
    TOO_FEW: Cause(
        N_("One side has under {few} labelled messages, too few to show what it takes."),
        N_("Add earlier exports, or merge the small unit into the one above it."),
    ),
    TOO_SHORT: Cause(
        N_("The message has hardly a word on its subject, and like messages went all over."),
        N_("Ask what happened and where when a message is taken, and leave such messages to a person."),
    ),
    WRONG_LABEL: Cause(
        N_("Most like messages went where this one was sent, and hardly any to its recorded class."),
        N_("Read each message, and correct the record where it is wrong."),
    ),
    SLIP: Cause(
        N_("Most like messages went to the right class; this one did not."),
        N_("Show whoever assigns them the words that misled. For a model, retrain or try a stronger one."),
    ),
    UNCLEAR: Cause(
        N_("Nothing else fits. Often the subject is rare, or the message has several."),
        N_("Read a sample, and keep such messages for a person to decide."),
    ),
}


def summary(astray: pd.DataFrame) -> pd.DataFrame:
    """Sum up misrouted rows that have a `cause`, the commonest cause first and the unexplained last.

    By cause: `messages`, their `share`, and for the reader `name`, `meaning`, `chiefly` and `step`.
    """
    counts = astray["cause"].value_counts()
    counts = counts.iloc[(counts.index == UNCLEAR).argsort(kind="stable")]
    rows = [
        {
            "name": _(name),
            "messages": count,
            "share": count / len(astray),
            "meaning": _(CAUSES[name].meaning, few=FEW_EXAMPLES),
            "chiefly": _chiefly(astray[astray["cause"] == name]),
            "step": _(CAUSES[name].step),
        }
        for name, count in counts.items()
    ]
    return pd.DataFrame(rows, counts.index, ["name", "messages", "share", "meaning", "chiefly", "step"])


def involved(astray: pd.DataFrame) -> pd.Series:
    """Name what each row's cause lies in: the small class, or the pair of classes."""
    label, predicted = astray["label"].astype("str"), astray["predicted"].astype("str")
    is_mutual = astray["cause"].isin([name for name, cause in CAUSES.items() if cause.is_mutual])
    either_way = (label + " ↔ " + predicted).where(label < predicted, predicted + " ↔ " + label)
    pairs = either_way.where(is_mutual, label + " → " + predicted)
    return pairs.mask(astray["cause"] == TOO_FEW, astray["small_class"])


def _chiefly(rows: pd.DataFrame) -> str:
    counts = involved(rows).value_counts().head(_MOST_NAMED)
    return _("; ").join(f"{name} ({count:,})" for name, count in counts.items())
