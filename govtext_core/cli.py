"""The command line. Commands import what they need when they run, so that --help answers at once."""

import json
import locale
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

import govtext_core as govtext
from govtext_core.i18n import UserError, _, language, language_of
from govtext_core.progress import Progress, Update

if TYPE_CHECKING:
    from govtext_core.analysis.metrics import Scores
    from govtext_core.corpus.corpus import Corpus

cli = typer.Typer(
    help="Route citizens' messages to government departments.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

Files = Annotated[list[Path], Argument(metavar="FILE...", help="CSV, TSV, xlsx, xls or JSON Lines.")]
Folder = Annotated[Path, Argument(metavar="DIR", help="A saved model.")]
Out = Annotated[Path, Option(metavar="FILE", help="An .xlsx, .csv or .tsv file to write.")]
Column = Annotated[str | None, Option(metavar="COLUMN", help="Overrides the guess.")]
Seed = Annotated[int, Option(min=0, max=2**32 - 1)]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Device = Literal["auto", "cpu", "cuda", "mps"]
Day = Annotated[datetime | None, Option(formats=["%Y-%m-%d"])]
Port = Annotated[int, Option(min=1, max=65535)]


@cli.command()
def app(
    workspace: Annotated[Path | None, Option(metavar="DIR")] = None,
    port: Annotated[int | None, Option(min=1, max=65535, help="Default: 8501, or the next free one.")] = None,
    host: str = "127.0.0.1",
    browser: bool = True,
) -> None:
    """Open the workbench."""
    from govtext_core.launch import launch

    launch(workspace, host, port, browser)


@cli.command()
def inspect(
    files: Files,
    as_json: AsJson = False,
    title: Column = None,
    body: Column = None,
    label: Column = None,
    time: Column = None,
) -> None:
    """Show how a file is read."""
    from govtext_core.corpus.summary import summary

    found = summary(govtext.read_corpus(*files, title=title, body=body, label=label, time=time))
    if as_json:
        print(json.dumps(found, ensure_ascii=False))
        return
    for key, value in found.items():
        if isinstance(value, dict):
            print(
                f"{key}:",
                *(f"{name}: {'-' if item is None else item}" for name, item in value.items()),
                sep="\n  ",
            )
        else:
            print(f"{key}:", ", ".join(value) if isinstance(value, list) else value)


@cli.command()
def augment(
    files: Files,
    out: Out,
    method: Literal["tda", "eda", "aeda"] = "tda",
    copies: Annotated[
        int | None, Option(min=1, max=100, help="Of each message. Default: level the classes.")
    ] = None,
    seed: Seed = 0,
    title: Column = None,
    body: Column = None,
    label: Column = None,
    time: Column = None,
) -> None:
    """Write the messages and augmented copies of them."""
    _check_output(out, files)
    corpus = govtext.read_corpus(*files, title=title, body=body, label=label, time=time)
    _tell_roles(corpus)
    with _progress() as progress:
        table = govtext.augmented_table(
            corpus, govtext.Augmentation(method=method, copies=copies), seed, progress
        )
    govtext.write_table(table, out)
    _tell(_("Wrote {n} rows to {path}.", n=len(table), path=out))


@cli.command()
def train(
    files: Files,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to save the model in.")],
    model: Annotated[str, Option(help="See `govtext models`.")] = "linear",
    preset: Literal["tuned", "paper"] = "tuned",
    encoder: Annotated[str | None, Option(metavar="NAME|DIR|small")] = None,
    augment: Annotated[
        Literal["tda", "eda", "aeda", "none"] | None, Option(help="Default: as the preset.")
    ] = None,
    test_size: Annotated[float, Option(min=0, max=0.9)] = 0.2,
    by_time: Annotated[bool, Option("--by-time", help="Test on the latest messages.")] = False,
    epochs: Annotated[int | None, Option(min=1, help="Run exactly so many.")] = None,
    minutes: Annotated[float | None, Option(min=0.01, help="A time limit.")] = None,
    setting: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="A model's setting.")
    ] = None,
    seed: Seed = 0,
    device: Device = "auto",
    title: Column = None,
    body: Column = None,
    label: Column = None,
    time: Column = None,
) -> None:
    """Train a model, test it and save it."""
    from govtext_core.routing.plan import exact_epochs, preset_augmentation
    from govtext_core.routing.run import check_labels
    from govtext_core.routing.storage import check_destination

    check_destination(out)
    settings: dict[str, Any] = {
        name: value for name, _equals, value in (s.partition("=") for s in setting or [])
    }
    method = augment or preset_augmentation(model, preset)
    plan = govtext.Plan(
        model=model,
        preset=preset,
        settings=settings | exact_epochs(model, epochs) | ({"encoder": encoder} if encoder else {}),
        augmentation=None if method == "none" else govtext.Augmentation(method=method),
        splitting=govtext.Splitting(test_size=test_size, by_time=by_time, seed=seed),
        seed=seed,
        device=device,
        minutes=minutes,
    )
    deadline = Progress().within(plan.seconds_to_learn).deadline  # reading the file counts too
    plan.model_settings()  # a wrong setting is told before a large file is read
    corpus = govtext.read_corpus(*files, title=title, body=body, label=label, time=time)
    check_labels(corpus)
    _tell_roles(corpus)
    with _progress() as progress:
        run = govtext.train(corpus, plan, replace(progress, deadline=deadline))
    govtext.save_router(run.router, out)
    if len(run.predictions):
        _print_scores(govtext.Scores.of(run.predictions["label"], run.predictions["predicted"]))
    _tell(_("Saved the model in {path}.", path=out))


@cli.command()
def evaluate(
    folder: Folder,
    files: Files,
    as_json: AsJson = False,
    device: Device = "auto",
    title: Column = None,
    body: Column = None,
    label: Column = None,
    time: Column = None,
) -> None:
    """Score a saved model on a labelled file."""
    router = govtext.load_router(folder, device)
    corpus = router.read(*files, title=title, body=body, label=label, time=time)
    _tell_roles(corpus)
    with _progress() as progress:
        scores = govtext.evaluate(router, corpus, progress)
    if unseen := scores.confusion.index.difference(router.classes).tolist():
        _tell(
            _(
                "The model has never seen these labels, which count as errors: {names}",
                names=", ".join(unseen[:20]),
            )
        )
    if as_json:
        print(json.dumps(scores.as_json(), ensure_ascii=False))
    else:
        _print_scores(scores)


@cli.command()
def predict(
    folder: Folder,
    files: Files,
    out: Out,
    device: Device = "auto",
    title: Column = None,
    body: Column = None,
    label: Column = None,
    time: Column = None,
) -> None:
    """Route every message of a file."""
    _check_output(out, files)
    router = govtext.load_router(folder, device)
    corpus = router.read(*files, title=title, body=body, label=label, time=time)
    _tell_roles(corpus, with_label=False)
    with _progress() as progress:
        govtext.write_table(router.predict(corpus, progress), out)
    _tell(_("Wrote {n} rows to {path}.", n=len(corpus), path=out))


@cli.command()
def report(
    folder: Folder,
    files: Files,
    out: Annotated[Path, Option(metavar="FILE", help="An .html or .xlsx file to write.")],
    department: Annotated[str | None, Option(help="Default: all.")] = None,
    since: Day = None,
    until: Day = None,
    mask: Annotated[bool, Option(help="Hide phone, ID and card numbers and e-mail addresses.")] = True,
    device: Device = "auto",
    title: Column = None,
    body: Column = None,
    label: Column = None,
    time: Column = None,
) -> None:
    """Write a report on where a model sends a file's messages."""
    from govtext_core.reports.writing import write_report

    _protect_inputs(out, files)
    router = govtext.load_router(folder, device)
    corpus = router.read(*files, title=title, body=body, label=label, time=time)
    _tell_roles(corpus, with_label=corpus.roles.label is not None)
    first, last = (day.date() if day else None for day in (since, until))
    with _progress() as progress:
        write_report(router, corpus, out, department, first, last, mask, progress)
    _tell(_("Wrote the report to {path}.", path=out))


@cli.command()
def serve(folder: Folder, port: Port = 8000, host: str = "127.0.0.1", device: Device = "auto") -> None:
    """Answer over HTTP. Beyond this computer, GOVTEXT_TOKEN must hold a token for callers to send."""
    from govtext_core import api

    api.serve(govtext.load_router(folder, device), host, port, os.environ.get("GOVTEXT_TOKEN"))


@cli.command()
def models(name: Annotated[str | None, Argument(help="Show this model's settings.")] = None) -> None:
    """List the models, or one model's settings for --set."""
    from govtext_core.models.registry import MODELS, model_settings

    if name is None:
        print(*(f"{model:12}{_(entry.purpose)}" for model, entry in MODELS.items()), sep="\n")
        return
    tuned, paper = model_settings(name), model_settings(name, "paper")
    print(f"{'':20}{'tuned':14}{'paper':14}")
    for setting, field in type(tuned).model_fields.items():
        print(
            f"{setting:20}{getattr(tuned, setting)!s:14}{getattr(paper, setting)!s:14}{_(field.title or '')}"
        )


def _tell(sentence: str) -> None:
    print(sentence, file=sys.stderr)


def _tell_roles(corpus: "Corpus", with_label: bool = True) -> None:
    from govtext_core.corpus.roles import label_columns

    roles = corpus.roles
    if with_label and roles.label is None:
        return  # the error that follows is the one sentence
    if sheets := corpus.table.attrs.get("sheets_left_out"):
        _tell(_("These sheets hold no messages and were not read: {names}", names=", ".join(sheets)))
    _tell(_("Title: {title}. Body: {body}.", title=roles.title or "-", body=roles.body))
    if with_label:
        others = [column for column in label_columns(corpus.table, roles) if column != roles.label]
        also = _("Other possible labels (--label): {names}.", names=", ".join(others)) if others else ""
        _tell(f"{_('Label: {label}.', label=roles.label)} {also}".strip())


def _print_scores(scores: "Scores") -> None:
    print(_("{n} messages scored, with 95% intervals", n=scores.rows))
    for name, (value, low, high) in scores.headline.items():
        print(f"  {_(name)}: {value:.4f} ({low:.4f} - {high:.4f})")
    print(scores.per_class.to_csv(sep="\t", float_format="%.3f", lineterminator="\n"), end="")


def _check_output(out: Path, inputs: list[Path]) -> None:
    from govtext_core.corpus.writing import check_output

    check_output(out)
    _protect_inputs(out, inputs)


def _protect_inputs(out: Path, inputs: list[Path]) -> None:
    if out.exists() and any(file.exists() and out.samefile(file) for file in inputs):
        raise UserError("{path} is also the input; choose another name for the output.", path=out)


@contextmanager
def _progress() -> Iterator[Progress]:
    """A bar on a terminal; in a log, a line for each epoch."""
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


def main() -> None:
    language.set(
        language_of(os.environ.get("GOVTEXT_LANG") or os.environ.get("LANG") or locale.getlocale()[0])
    )
    for stream in (sys.stdout, sys.stderr):  # a pipe on Windows would otherwise refuse some characters
        stream.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    try:
        cli()
    except UserError as error:
        _tell(str(error))
        sys.exit(2)
    except OSError as error:
        _tell(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        sys.exit(2)


if __name__ == "__main__":
    main()
