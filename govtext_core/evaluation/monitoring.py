"""How a model in service fares, week by week."""

import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.routing.policy import HOLD, ROUTE


def weekly_rates(corpus: Corpus, routed: pd.DataFrame) -> pd.DataFrame:
    """Count the answers in `routed`, which has today's class names, by `week` (its Monday) and `run_id`.

    A message with no time counts in the week that it was routed. Only a message that has a label, from the
    desk or from an export, can show an override.
    """
    labels = corpus.labels[routed.index]
    days = corpus.known_times[routed.index].fillna(routed["when"]).dt.normalize()
    checked, automatic = labels != "", routed["decision"] == ROUTE
    overridden = checked & (labels != routed["predicted"])
    flags = {
        "messages": True,
        "held": routed["decision"] == HOLD,
        "checked": checked,
        "overridden": overridden,
        "automatic_checked": automatic & checked,
        "automatic_overridden": automatic & overridden,
    }
    week = (days - pd.to_timedelta(days.dt.day_of_week, "D")).rename("week")
    counts = pd.DataFrame(flags).groupby([week, routed["run_id"]], sort=False).sum().reset_index()
    return counts.sort_values("week", kind="stable", ignore_index=True).assign(
        hold_rate=lambda weeks: weeks["held"] / weeks["messages"],
        override_rate=lambda weeks: weeks["overridden"] / weeks["checked"],
        automatic_override_rate=lambda weeks: weeks["automatic_overridden"] / weeks["automatic_checked"],
    )
