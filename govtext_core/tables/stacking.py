"""Several sheets or files, made into one table without losing messages on the way."""

import pandas as pd

from govtext_core.i18n import UserError
from govtext_core.tables.batches import Batches
from govtext_core.tables.cells import as_message, label_key
from govtext_core.tables.header_words import LATER, meaning_of
from govtext_core.tables.profiles import Profile, profiles_of
from govtext_core.tables.roles import likeliest_body

_EXTRACT = 0.8  # of a sheet's rows: if the main sheet has so many of them, they were copied from it


def join_sheets(file: str, sheets: dict[str, Batches]) -> tuple[Batches, list[str]]:
    """The sheets that hold the workbook's main table, stacked, and the names of those left out."""
    if len(sheets) == 1:
        return next(iter(sheets.values())), []
    bodies = {name: likeliest_body(table.sample) for name, table in sheets.items()}

    replies = [name for name, body in bodies.items() if _holds_replies(name, body)]
    others = [body for name, body in bodies.items() if name not in replies]
    if replies and any(body and body.kind == "body" and body.reads_like_messages for body in others):
        table, left_out = join_sheets(file, {name: sheets[name] for name in sheets if name not in replies})
        return table, [*left_out, *replies]

    def weight(name: str) -> tuple[bool, float]:
        body = bodies[name]
        if body is None:
            return False, 0
        return _holds_messages(sheets[name], body), sheets[name].rows * body.filled * body.length

    main = max(sheets, key=weight)
    kept, left_out = [], []
    for name, sheet in sheets.items():
        table = _aligned(sheet, sheets[main])
        if name == main:
            kept.append(table)
        elif _same_kind(table, sheets[main], bodies[main]):
            if (further := _without_repeats(table, sheets[main])).rows:
                kept.append(further)
            else:
                left_out.append(name)
        elif weight(name)[0] and table.rows >= 0.2 * sheets[main].rows:
            raise UserError(
                "In “{file}”, sheets “{sheet}” and “{other}” hold messages under different column names; "
                "give them the same names, or save the one you want as its own file.",
                file=file,
                sheet=main,
                other=name,
            )
        else:
            left_out.append(name)
    return _stacked(kept), left_out


def join_files(tables: list[tuple[str, Batches]]) -> Batches:
    """Every file's rows, in order. Each file must have the column that holds the first one's messages."""
    (first_file, first), *others = tables
    if not others:
        return first
    body = likeliest_body(first.sample)
    aligned = [first]
    for file, table in others:
        aligned.append(_aligned(table, first))
        if body and body.name not in aligned[-1].columns:
            raise UserError(
                "“{file}” has no column “{column}”, which holds the messages in “{first}”; "
                "give the columns the same names in each file.",
                file=file,
                column=body.name,
                first=first_file,
            )
    return _stacked(aligned)


def _holds_replies(sheet: str, body: Profile | None) -> bool:
    """Whether a sheet holds the answers, by its cells or by a name such as 答复 (but not 已答复)."""
    meaning = meaning_of(sheet)
    is_named_so = meaning.familiar and meaning.groups == {"reply"} and not sheet.endswith("ed")
    return body is not None and (is_named_so or body.reads_like_replies)


def _holds_messages(table: Batches, body: Profile) -> bool:
    """Whether a label, a time or a title stands beside the text, as it would not in a sheet of notes."""
    kinds = {meaning_of(name).kind for name in table.columns}
    named = body.kind == "body" and bool("body" in body.groups or table.rows > 50)
    is_text = body.is_words and not body.has_few_short_values
    return named and is_text and bool(kinds & {"label", "time", "title"})


def _without_repeats(sheet: Batches, main: Batches) -> Batches:
    """Of a sheet that is an extract from the main one, such as a district's, keep what it adds."""
    if not (columns := _identifying(main, sheet)):
        return sheet
    table = sheet.whole()
    own, mains = (row_keys(one[columns].apply(as_message)) for one in (table, main.whole()))
    is_repeat = own.isin(mains)
    return Batches.of(table[~is_repeat]) if is_repeat.mean() >= _EXTRACT else sheet


def _identifying(main: Batches, sheet: Batches) -> list[str]:
    """Name the columns that tell messages apart. An extract may number its rows afresh, or update them."""
    shared = main.sample[main.columns.intersection(sheet.columns)]
    if (body := likeliest_body(shared)) is None:
        return []
    if body.repeats:  # stock phrases prove nothing by themselves
        return list(shared)
    meanings = {name: meaning_of(name) for name in shared}
    fixed = (name for name, meaning in meanings.items() if not meaning.groups & (LATER | {"counter"}))
    return [body.name, *(name for name in fixed if meanings[name].kind in ("id", "time"))]


def row_keys(table: pd.DataFrame) -> pd.MultiIndex:
    """Return each row's digest and how often it came before, so that repeats in two tables pair off."""
    digests = pd.util.hash_pandas_object(table, index=False)
    return pd.MultiIndex.from_arrays([digests, digests.groupby(digests).cumcount()])


def _same_kind(table: Batches, main: Batches, body: Profile | None) -> bool:
    if _is_headless(table) or _is_headless(main):
        return table.columns.equals(main.columns) and _same_shape(table, main)
    shared = table.columns.intersection(main.columns)
    return (
        body is not None
        and body.name in shared
        and 2 * len(shared) > min(len(table.columns), len(main.columns))
    )


def _is_headless(table: Batches) -> bool:
    return all(name.isdecimal() for name in table.columns)


def _shape(table: Batches) -> list[tuple[bool, bool] | None]:
    columns = profiles_of(table.sample)
    return [(column.is_numeric, column.is_time) if column.distinct else None for column in columns]


def _same_shape(table: Batches, other: Batches) -> bool:
    """Without names to go by, tables are alike if numbers and times stand in the same places."""
    if len(table.columns) != len(other.columns):
        return False
    return all(a == b or None in (a, b) for a, b in zip(_shape(table), _shape(other), strict=True))


def _aligned(table: Batches, main: Batches) -> Batches:
    """The table under the main one's spelling of its names. An export that overflows has its header once."""
    if _is_headless(table):
        names = list(main.columns if _same_shape(table, main) else table.columns)
    else:
        names = spelled_as_in(main.columns, table.columns)
    return table.map(lambda batch: batch.set_axis(names, axis="columns"))


def spelled_as_in(known: pd.Index, names: pd.Index) -> list[str]:
    """Return the column names, each as `known` spells it if the two differ only in case, width or spaces."""
    spellings = {label_key(name): name for name in known if name not in names}
    return [name if name in known else spellings.pop(label_key(name), name) for name in names]


def _stacked(tables: list[Batches]) -> Batches:
    names = list(dict.fromkeys(name for table in tables for name in table.columns))
    return Batches(
        lambda: (batch.reindex(columns=names, fill_value="") for table in tables for batch in table)
    )
