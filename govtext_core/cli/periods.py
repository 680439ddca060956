"""The commands that tell what happened in a period. They need no model."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from govtext_core.cli.commands import cli
from govtext_core.cli.console import progress_bar, tell, tell_roles
from govtext_core.cli.options import AsJson, Columns, Day, Files, with_columns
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
    titles = {"incidents": _("Incidents"), "matters": _("Standing matters")}
    for kind in ranked:
        table = ranked[kind][["messages", "first", "last", "place", "title"]].rename(
            columns=rankings.headers()
        )
        print(f"{titles[kind]}: {len(table)}")
        print(table.head(_PRINTED).to_csv(sep="\t", index=False, lineterminator="\n"))


@cli.command()
@with_columns
def bulletin(
    columns: Columns,
    files: Files,
    out: Annotated[Path, Option(metavar="FILE", help="A .docx, .html or .xlsx file to write.")],
    since: Day = None,
    until: Day = None,
    deadline: Annotated[
        int | None, Option(min=0, metavar="DAYS", help="Working days for a reply. Default: 5.")
    ] = None,
) -> None:
    """Write the bulletin of a period, or else of the whole file."""
    from govtext_core.corpus.corpus import read_corpus
    from govtext_core.explore.rankings import find_groups
    from govtext_core.reports.bulletin.reply_times import DEADLINE
    from govtext_core.reports.bulletin.writing import FORMATS, bulletin_report
    from govtext_core.reports.document import Scope
    from govtext_core.reports.formats import check_destination, save
    from govtext_core.tables.writing import protect_inputs

    protect_inputs(out, files)
    check_destination(out, FORMATS)
    scope = Scope(since=since.date() if since else None, until=until.date() if until else None)
    with progress_bar() as progress:
        corpus = read_corpus(*files, progress=progress, **columns)
        scope.rows(corpus, corpus.table.index)  # wrong dates are told before the long work
        found = find_groups(corpus, progress)
    tell_roles(corpus, with_label=corpus.roles.label is not None)
    save(bulletin_report(corpus, found, scope, DEADLINE if deadline is None else deadline), out, FORMATS)
    tell(_("Wrote the report to {path}.", path=out))
