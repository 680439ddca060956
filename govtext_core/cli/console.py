"""What the commands print: results on standard output, and everything else on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from govtext_core.i18n import _, language
from govtext_core.progress import Progress, Update

if TYPE_CHECKING:
    from govtext_core.corpus.corpus import Corpus
    from govtext_core.evaluation.metrics import Scores


def tell(sentence: str) -> None:
    print(sentence, file=sys.stderr)


def tell_roles(corpus: "Corpus", with_label: bool = True) -> None:
    """Say which columns are read, and where another would fit as well."""
    from govtext_core.tables.doubts import role_doubts, sheets_left_out
    from govtext_core.tables.roles import label_columns

    roles = corpus.roles
    if with_label and roles.label is None:
        return  # the error that follows is the one sentence
    if sentence := sheets_left_out(corpus.table):
        tell(sentence)
    tell(_("Title: {title}. Body: {body}.", title=roles.title or "-", body=roles.body))
    if with_label:
        others = [column for column in label_columns(corpus.table, roles) if column != roles.label]
        also = _("Other possible labels (--label): {names}.", names=", ".join(others)) if others else ""
        tell(f"{_('Label: {label}.', label=roles.label)} {also}".strip())
    if roles.places:
        tell(_("Places, widest first: {names}.", names=", ".join(roles.places)))
    for role, question in role_doubts(corpus.table, roles).items():
        if with_label or role != "label":
            tell(f"{question} {_('Choose with {option}.', option=f'--{role}')}")


def print_scores(scores: "Scores") -> None:
    print(_("{n} messages scored, with 95% intervals", n=scores.rows))
    for name, (value, low, high) in scores.headline.items():
        print(f"  {_(name)}: {value:.4f} ({low:.4f} - {high:.4f})")
    print(scores.per_class.to_csv(sep="\t", float_format="%.3f", lineterminator="\n"), end="")


def print_summary(summary: dict[str, Any]) -> None:
    for key, value in summary.items():
        if value in ([], {}) and key != "classes":
            continue
        if isinstance(value, dict):
            lines = (f"{name}: {'-' if item is None else item}" for name, item in value.items())
            print(f"{key}:", *lines, sep="\n  ")
        else:
            print(f"{key}:", ", ".join(value) if isinstance(value, list) else value)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show progress as a bar on a terminal, and in a log as a line for each epoch."""
    from rich.console import Console
    from rich.progress import Progress as Bar

    console = Console(stderr=True, markup=False, highlight=False)
    with Bar(console=console, transient=True, disable=not console.is_terminal) as bar:
        task, chosen = bar.add_task("", total=1), language.get()

        def show(update: Update) -> None:
            language.set(chosen)  # reports also come from other threads
            bar.update(task, description=_(update.stage), completed=update.fraction)
            if update.point:
                console.print("  ".join(f"{name} {value:.4g}" for name, value in update.point.items()))

        yield Progress(show)
