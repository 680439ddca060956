"""Each command: its options, a call or two into the core, and what it says."""

import json
import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer import Argument, Option

import govtext_core as govtext
from govtext_core.cli.console import print_scores, print_summary, progress_bar, tell, tell_roles
from govtext_core.cli.findings import tell_findings, tell_inputs, tell_ways
from govtext_core.cli.options import (
    AsJson,
    Columns,
    Day,
    Files,
    Folder,
    Out,
    Port,
    Seed,
    with_columns,
)
from govtext_core.i18n import _
from govtext_core.pretrained import Device
from govtext_core.progress import Progress

if TYPE_CHECKING:
    from govtext_core.corpus.corpus import Corpus

cli = typer.Typer(
    help="Route citizens' messages to government departments.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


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
@with_columns
def inspect(columns: Columns, files: Files, as_json: AsJson = False) -> None:
    """Show how a file is read."""
    from govtext_core.corpus.summary import summary

    found = summary(_read(govtext.read_corpus, files, columns))
    if as_json:
        print(json.dumps(found, ensure_ascii=False))
    else:
        print_summary(found)


@cli.command()
@with_columns
def augment(
    columns: Columns,
    files: Files,
    out: Out,
    method: Literal["tda", "eda", "aeda"] = "tda",
    copies: Annotated[
        int | None, Option(min=1, max=100, help="Of each message. Default: level the classes.")
    ] = None,
    seed: Seed = 0,
) -> None:
    """Write the messages and augmented copies of them."""
    from govtext_core.tables.writing import check_output

    check_output(out, files)
    corpus = _read(govtext.read_corpus, files, columns)
    tell_roles(corpus)
    with progress_bar() as progress:
        table = govtext.augmented_table(
            corpus, govtext.Augmentation(method=method, copies=copies), seed, progress
        )
    govtext.write_table(table, out)
    tell(_("Wrote {n} rows to {path}.", n=len(table), path=out))


@cli.command()
@with_columns
def train(
    columns: Columns,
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
    inputs: Annotated[
        list[str] | None,
        Option("--input", metavar="COLUMN", help="A further column that is known when a message arrives."),
    ] = None,
    places: Annotated[
        list[str] | None,
        Option(
            "--place", metavar="COLUMN", help="A column of places, the widest first. Overrides the guess."
        ),
    ] = None,
    accuracy: Annotated[float, Option(min=0.5, max=1, help="That automatic routing must keep.")] = 0.95,
    epochs: Annotated[int | None, Option(min=1, help="Run exactly so many.")] = None,
    minutes: Annotated[float | None, Option(min=0.01, help="A time limit.")] = None,
    setting: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="A model's setting.")
    ] = None,
    seed: Seed = 0,
    device: Device = "auto",
) -> None:
    """Train a model, test it and save it."""
    from govtext_core.routing.storage import check_destination
    from govtext_core.training.plan import exact_epochs, preset_augmentation
    from govtext_core.training.run import check_labels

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
        accuracy=accuracy,
        inputs=inputs or (),
    )
    deadline = Progress().within(plan.seconds_to_learn).deadline  # reading the file counts too
    plan.model_settings()  # a wrong setting is told before a large file is read
    corpus = _read(govtext.read_corpus, files, columns | {"places": places})
    check_labels(corpus)
    tell_roles(corpus)
    with progress_bar() as progress:
        run = govtext.train(corpus, plan, replace(progress, deadline=deadline))
    govtext.save_router(run.router, out)
    if len(run.predictions):
        print_scores(govtext.Scores.of(run.predictions["label"], run.predictions["predicted"]))
    tell_findings(run.router, run.findings)
    tell(_("Saved the model in {path}.", path=out))


@cli.command()
@with_columns
def evaluate(
    columns: Columns, folder: Folder, files: Files, as_json: AsJson = False, device: Device = "auto"
) -> None:
    """Score a saved model on a labelled file."""
    from govtext_core.routing.answers import AS_WRITTEN
    from govtext_core.training.findings import scores_by_way

    router = govtext.load_router(folder, device)
    corpus = _read(router.read, files, columns)
    tell_roles(corpus)
    tell_inputs(router, corpus)
    with progress_bar() as progress:
        tested = router.tested_on(corpus, progress)
    scores = govtext.Scores.of(tested[AS_WRITTEN]["label"], tested[AS_WRITTEN]["predicted"])
    tell_ways(scores_by_way(tested, corpus.known_times))
    if unseen := scores.confusion.index.difference(router.classes).tolist():
        tell(
            _(
                "The model has never seen these labels, which count as errors: {names}",
                names=", ".join(unseen[:20]),
            )
        )
    if as_json:
        print(json.dumps(scores.as_json(), ensure_ascii=False))
    else:
        print_scores(scores)


@cli.command()
@with_columns
def predict(columns: Columns, folder: Folder, files: Files, out: Out, device: Device = "auto") -> None:
    """Route every message of a file."""
    router = govtext.load_router(folder, device)

    def on_read(sample: "Corpus") -> None:
        tell_roles(sample, with_label=False)
        tell_inputs(router, sample)

    with progress_bar() as progress:
        rows = govtext.predict_files(router, *files, out=out, progress=progress, on_read=on_read, **columns)
    tell(_("Wrote {n} rows to {path}.", n=rows, path=out))


@cli.command()
@with_columns
def report(
    columns: Columns,
    folder: Folder,
    files: Files,
    out: Annotated[Path, Option(metavar="FILE", help="An .html or .xlsx file to write.")],
    department: Annotated[str | None, Option(help="Default: all.")] = None,
    since: Day = None,
    until: Day = None,
    mask: Annotated[bool, Option(help="Hide phone, ID and card numbers and e-mail addresses.")] = True,
    device: Device = "auto",
) -> None:
    """Write a report on where a model sends a file's messages."""
    from govtext_core.reports.writing import write_report
    from govtext_core.tables.writing import protect_inputs

    protect_inputs(out, files)
    router = govtext.load_router(folder, device)
    corpus = _read(router.read, files, columns)
    tell_roles(corpus, with_label=corpus.roles.label is not None)
    first, last = (day.date() if day else None for day in (since, until))
    with progress_bar() as progress:
        write_report(router, corpus, out, department, first, last, mask, progress)
    tell(_("Wrote the report to {path}.", path=out))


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


def _read(reader: Callable[..., "Corpus"], files: list[Path], columns: Columns) -> "Corpus":
    with progress_bar() as progress:
        return reader(*files, progress=progress, **columns)
