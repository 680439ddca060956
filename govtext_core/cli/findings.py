"""What the commands say about a router, on standard error."""

from typing import TYPE_CHECKING

from govtext_core.cli.console import tell
from govtext_core.i18n import _

if TYPE_CHECKING:
    import pandas as pd

    from govtext_core.corpus.corpus import Corpus
    from govtext_core.routing.router import Router


def tell_findings(router: "Router", findings: dict[str, "pd.DataFrame"]) -> None:
    from govtext_core.training.findings import BY_WAY, offer_sentence

    if shared := sum(map(len, router.units.shared())):
        tell(_("{n} units share what they learn with units of the same function in other places.", n=shared))
    if BY_WAY in findings:
        tell_ways(findings[BY_WAY])
    if sentence := offer_sentence(router):
        tell(f"{sentence} {_('--accuracy sets the promise.')}")


def tell_ways(table: "pd.DataFrame") -> None:
    """Tells each row of `scores_by_way`."""
    from govtext_core.evaluation.metrics import written_share

    for way, count, accuracy, routed, right in table.itertuples(index=False):
        figures = {"way": _(way), "accuracy": written_share(accuracy, count)}
        if routed:
            figures |= {"routed": routed, "right": written_share(right, round(routed * count))}
            tell(_("{way}: {accuracy} right; {routed:.1%} routed, of which {right} right.", **figures))
        else:
            tell(_("{way}: {accuracy} right; none routed.", **figures))


def tell_inputs(router: "Router", corpus: "Corpus") -> None:
    from govtext_core.routing.clues import input_columns

    columns = dict(zip(router.inputs, input_columns(corpus.table.columns, router.inputs), strict=True))
    if found := [column for column in columns.values() if column is not None]:
        tell(_("Inputs: {names}.", names=", ".join(found)))
    if lacking := [name for name, column in columns.items() if column is None]:
        tell(
            _(
                "The model can also read these columns, which the file lacks: {names}.",
                names=", ".join(lacking),
            )
        )
