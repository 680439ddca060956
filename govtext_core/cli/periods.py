"""The commands that tell what happened in a period. They need no model."""

import json

from govtext_core.cli.commands import cli
from govtext_core.cli.console import progress_bar, tell_roles
from govtext_core.cli.options import AsJson, Columns, Files, with_columns
from govtext_core.i18n import _

_PRINTED = 20  # rows of each list, unless it is JSON


@cli.command()
@with_columns
def hotspots(columns: Columns, files: Files, as_json: AsJson = False) -> None:
    """List the incidents and the standing matters, the most pressing first."""
    from govtext_core.corpus.corpus import read_corpus
    from govtext_core.explore import rankings

    with progress_bar() as progress:
        corpus = read_corpus(*files, progress=progress, **columns)
        found = rankings.find_groups(corpus, progress)
    tell_roles(corpus, with_label=False)
    ranked = rankings.rankings(corpus, found)
    if as_json:
        lists = {kind: rankings.as_json(corpus, found[kind], table) for kind, table in ranked.items()}
        print(json.dumps(lists, ensure_ascii=False))
        return
    for kind, title in (("incidents", _("Incidents")), ("matters", _("Standing matters"))):
        table = ranked[kind][["messages", "first", "last", "place", "title"]].rename(
            columns=rankings.headers()
        )
        print(f"{title}: {len(table)}")
        print(table.head(_PRINTED).to_csv(sep="\t", index=False, lineterminator="\n"))
