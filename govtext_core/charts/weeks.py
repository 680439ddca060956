"""The hold and override rates of the models in service."""

import altair as alt
import pandas as pd

from govtext_core.charts.palette import MAIN, WARNING
from govtext_core.i18n import _

_FEWEST = 5  # a rate of fewer messages would only be noise on the line


def weekly_chart(weeks: pd.DataFrame) -> alt.Chart:
    """Draw `weekly_rates`. Where two models served in one week, their messages are counted together."""
    totals = weeks.groupby("week")[["messages", "held", "checked", "overridden"]].sum()
    rates = {_("Hold rate"): ("held", "messages"), _("Override rate"): ("overridden", "checked")}
    points = pd.concat(
        pd.DataFrame({"rate": name, "share": totals[part] / totals[whole], "of": totals[whole]})
        for name, (part, whole) in rates.items()
    )
    points = points[points["of"] >= _FEWEST]
    points = points.assign(week=points.index.strftime("%Y-%m-%d")).reset_index(drop=True)
    return (
        alt.Chart(points, height=330)
        .mark_line(point={"size": 60})
        .encode(
            x=alt.X("week:O", title=_("Week beginning")).axis(
                labelAngle=0, labelOverlap=True, labelSeparation=12
            ),
            y=alt.Y("share:Q", title=None).axis(format=".0%", tickCount=5),
            color=alt.Color("rate:N", title=None)
            .scale(domain=[*rates], range=[MAIN, WARNING])
            .legend(orient="top"),
            tooltip=[
                alt.Tooltip("week:O", title=_("Week beginning")),
                alt.Tooltip("rate:N", title=" "),
                alt.Tooltip("share:Q", title="%", format=".1%"),
                alt.Tooltip("of:Q", title=_("Messages")),
            ],
        )
    )
