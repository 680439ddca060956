"""Tables that tell the analyst what a router found in the corpus, and how it fared on the test messages."""

import pandas as pd

from govtext_core.i18n import N_, _
from govtext_core.routing.answers import AS_WRITTEN, LATEST, latest_fifth
from govtext_core.routing.policy import ROUTE, WORTHWHILE_SHARE
from govtext_core.routing.router import Router

BY_WAY = N_("The test messages, as they were labelled at the time of training")
WAY = N_("Test messages")


def router_findings(
    router: Router, tested: dict[str, pd.DataFrame], times: pd.Series
) -> dict[str, pd.DataFrame]:
    findings = {}
    if len(table := scores_by_way(tested, times)):
        findings[BY_WAY] = table
    if shared := router.units.shared():
        findings[N_("Units that do one job in different places, and learn from each other")] = pd.DataFrame(
            {N_("Units"): map(len, shared), N_("Their names"): map(" / ".join, shared)}
        )
    return findings


def offer_sentence(router: Router) -> str:
    """Says which promise would work, if the router's own routes next to nothing; or else returns ""."""
    promised, decisions = router.policy.accuracy, router.policy.decisions(router.held_out[AS_WRITTEN])
    if (decisions == ROUTE).sum() > WORTHWHILE_SHARE * len(decisions):
        return ""
    if offer := router.offer():
        return _(
            "At {promised:.1%} this model can route next to nothing. At {accuracy:.0%} it would route about "
            "{share:.0%} of the messages.",
            promised=promised,
            **offer._asdict(),
        )
    return _("This model cannot route messages automatically at any accuracy yet; it needs more labels.")


def scores_by_way(tested: dict[str, pd.DataFrame], times: pd.Series) -> pd.DataFrame:
    """Returns a row for each table of `Router.tested_each_way`, and one for the latest messages."""
    as_written = tested[AS_WRITTEN]
    latest = as_written.iloc[latest_fifth(times[as_written.index].to_numpy())]
    rows = []
    for way, answers in (tested | {LATEST: latest}).items():
        right, routed = answers["label"] == answers["predicted"], answers["decision"] == ROUTE
        if len(answers):
            rows.append((way, len(answers), right.mean(), routed.mean(), right[routed].mean()))
    columns = [WAY, N_("Messages"), N_("Accuracy"), N_("Share routed"), N_("Right among those")]
    return pd.DataFrame(rows, columns=columns)
