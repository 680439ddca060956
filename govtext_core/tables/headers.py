"""From a grid to a table: where the header is, if anywhere, and which rows are not data."""

import re
from collections.abc import Iterable
from statistics import median

import pandas as pd

from govtext_core.tables.batches import Batches
from govtext_core.tables.cells import PADDING, Row, label_key, shown_rows
from govtext_core.tables.formats.grids import Grid
from govtext_core.tables.header_words import LATER, OUR_COLUMNS, meaning_of
from govtext_core.tables.profiles import NUMBER
from govtext_core.tables.totals import without_totals
from govtext_core.tables.widths import check_widths, has_row_names, is_used, usual_width

_HEADER_WITHIN = 30
_EVIDENCE_ROWS = 200
_FIGURE = re.compile(rf"{NUMBER}|\d{{1,4}}[-/.年]\d\d?[-/.月]\d.*|[A-Za-z]{{0,5}}[-\d]{{5,}}")
_SENTENCE = re.compile(r"[，。！？!?]|, |\. | \w{3,}\.$|.{60}", re.DOTALL)
_FOOTNOTE = re.compile(
    r"(?i)(?:备?注|備?註|说明|說明|[制填製]表\w{0,2}|导出\w{0,2}|数据来源|notes?|source|notas?|fuente)\s*[:：]"
    r"|共\s*\d+\s*[条條件]|```$"
)


def table_of(file: str, grid: Grid) -> Batches:
    """The grid's data under unique names. A column without a name gets its number."""
    top = grid.cells.head(_EVIDENCE_ROWS)
    if top.empty:
        return Batches.of()
    names, start = _header(shown_rows(top))
    if start == len(top):
        return Batches.of()
    data = without_totals(grid.cells.map(lambda batch: batch.loc[top.index[start] :]))
    bottom = data.tail(11)
    if (filled := len(bottom) - _footnote_rows(shown_rows(bottom.tail(10)))) == 0:
        return Batches.of()
    data = data.map(lambda batch: batch.loc[: bottom.index[filled - 1]])
    above = shown_rows(top.iloc[max(start - 3, 0) : start]) if any(names) else []
    header_rows = [row for row in above if any(cell and cell in " ".join(names) for cell in row)]
    if grid.delimited:
        width = int(top.iloc[start - 1].notna().sum()) if any(names) else usual_width(data)
        if any(names) and has_row_names(data, width):
            names, width = ["", *names[:-1]], width + 1
        check_widths(file, data, width)

    data = data.map(lambda batch: _without_repeated_header(batch.fillna(""), header_rows))
    used = [column for column, name in enumerate(names) if name or is_used(data, column)]
    if not any(names):  # users pick these columns by their place, so an empty one between others still counts
        used = list(range(max(used, default=-1) + 1))
    unique = unique_names(names[column] for column in used)
    return data.map(lambda batch: batch[used].set_axis(unique, axis="columns"))


def unique_names(names: Iterable[str]) -> list[str]:
    wanted = [name.strip(PADDING) or str(number) for number, name in enumerate(names, 1)]
    unique: list[str] = []
    for name in wanted:
        candidate, copy = name, 1
        while candidate in unique or (copy > 1 and candidate in wanted):
            copy += 1
            candidate = f"{name} ({copy})"
        unique.append(candidate)
    return unique


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _header(rows: list[Row]) -> tuple[Row, int]:
    """The column names, all empty if there are none, and the position of the first row of data."""
    usual = median(map(_filled, rows[len(rows) // 3 :]))
    wide = [_filled(row) >= 0.6 * usual and (_filled(row) > 1 or usual < 2) for row in rows]
    first_wide = wide.index(True)

    # Export details can be as wide as a narrow table, so a header with familiar names is sought below them.
    candidates = [at for at in range(min(len(rows), _HEADER_WITHIN)) if sum(wide[:at]) <= 8]
    scores = {at: _naming(rows, at) for at in candidates}
    at = max(scores, key=lambda at: (scores[at], wide[at]))
    if scores[at] < 2 and not (
        scores[at] == 1 and wide[at] and (at == first_wide or _heads_messages(rows[at]))
    ):
        at = first_wide
        if _unlike_data(rows[at], rows[at + 1 :]) <= 0:
            return [""] * len(rows[0]), first_wide if usual > 2 else 0

    names, start = rows[at], at + 1
    # A header of two rows has group names above and column names below.
    if start < len(rows) and _continues_header(rows, start):
        names, start = _under_groups(names, rows[start]), start + 1
    elif at > 0 and _names_groups(rows[at - 1]):
        names = _under_groups(rows[at - 1], names)
    if start < len(rows) and all(re.fullmatch(r"[-—=]*", cell) for cell in rows[start]):
        start += 1  # a rule drawn under the header
    return names, start


def _names_groups(row: Row) -> bool:
    """Whether a row above the header names groups of columns, and is no title or line of export details."""
    cells = [cell for cell in row if cell]
    familiar = sum(meaning_of(cell).familiar for cell in cells)
    has_details = any(re.search("[:：]", cell) or _FIGURE.fullmatch(cell) for cell in cells)
    return not has_details and (familiar > 1 or (familiar == len(cells) and not row[0]))


def _under_groups(upper: Row, lower: Row) -> Row:
    """Make one name of two rows. Groups stay in the names if any is needed: 诉求 内容 beside 答复 内容."""
    short = [own or group for group, own in zip(upper, lower, strict=True)]
    if all(upper) and len(set(upper)) == len(upper):  # a translation
        return short
    full, group = [], ""
    for above, own in zip(upper, lower, strict=True):
        group = above or group  # a cell that is merged sideways has its text on the left
        is_alone = not own or label_key(group) in label_key(own) or meaning_of(own).groups & {"arrival"}
        full.append((own or above) if is_alone else f"{group} {own}")
        group = "" if above and own in ("", above) else group
    needed = any(short.count(name) > 1 for name in short if name) or any(map(_differ_in_role, short, full))
    return full if needed else short


def _differ_in_role(name: str, other: str) -> bool:
    one, two = meaning_of(name), meaning_of(other)
    if one.kind == two.kind == "time":
        return bool((one.groups ^ two.groups) & LATER)
    return one.kind != two.kind or bool((one.groups ^ two.groups) & {"first", "former", "side"})


def _naming(rows: list[Row], at: int) -> int:
    """How many more cells of a row are column names than are data."""
    row = rows[at]
    # The neighbours may be the other half of a header of two rows.
    others = [other for other in rows[: max(at - 1, 0)] + rows[at + 2 :] if _differs(other, row)]
    numbered = at == 0 and _is_numbered(rows)
    score = 0
    for column, cell in enumerate(row):
        if numbered and cell == str(column + 1):
            score += 1
        elif meaning_of(cell).familiar and cell not in row[:column]:
            score += all(other[column] != cell for other in others)  # "complaint" can be a class
        elif _FIGURE.fullmatch(cell) or _SENTENCE.search(cell):
            score -= 1
    return score


def _is_numbered(rows: list[Row]) -> bool:
    """Whether the first row is 1, 2, 3, as we write the names of a table that came without any."""
    first = rows[0]
    if len(first) == 1:
        return not all(row[0].isdecimal() for row in rows)
    added = next((at for at, cell in enumerate(first) if OUR_COLUMNS.fullmatch(cell)), len(first))
    return all(cell == str(at) or meaning_of(cell).familiar for at, cell in enumerate(first[:added], 1))


def _differs(row: Row, other: Row) -> bool:
    return row != other or len(row) == 1


def _heads_messages(row: Row) -> bool:
    return any(meaning_of(cell).familiar and "body" in meaning_of(cell).groups for cell in row)


def _continues_header(rows: list[Row], at: int) -> bool:
    """Group names repeat or leave gaps in the upper row. Otherwise only a translation continues it."""
    upper, lower = rows[at - 1], rows[at]
    if all(upper) and len(set(upper)) == len(upper) and "".join(upper).isascii() == "".join(lower).isascii():
        return False
    own = [cell for cell, above in zip(lower, upper, strict=True) if cell and cell != above]
    familiar = [cell for cell in own if meaning_of(cell).familiar]
    # A name under a gap, in a row that has no figure, sentence or class, needs less proof than that.
    fills_a_gap = any(cell and not above for cell, above in zip(lower, upper, strict=True))
    below = {cell for row in rows[at + 1 :] if row != lower for cell in row}
    is_data = any(cell in below or _FIGURE.fullmatch(cell) or _SENTENCE.search(cell) for cell in own)
    if familiar and fills_a_gap and len(rows) > at + 3 and not is_data:
        return True
    return len(familiar) >= max(2, 0.6 * len(own)) and _naming(rows, at) >= len(set(familiar))


def _unlike_data(row: Row, below: list[Row]) -> float:
    """Let each column vote on whether a row of unfamiliar cells is a header. Above nought, it is."""
    if len(row) > 1 and row == [str(number) for number in range(len(row))]:
        return 1  # pandas numbers its columns from nought
    votes = 0.0
    for column, cell in enumerate(row):
        values = [other[column] for other in below if other[column] and _differs(other, row)]
        if not cell:
            continue
        if _FIGURE.fullmatch(cell) or cell in values:
            votes -= 2
        elif _SENTENCE.search(cell):
            votes -= 1.5
        elif meaning_of(cell).familiar and meaning_of(cell).kind != "body":
            votes += 2
        elif not values:
            votes += 0.1
        elif sum(bool(_FIGURE.fullmatch(value)) for value in values) > 0.9 * len(values):
            votes += 2
        elif len(set(values)) <= 0.7 * len(values) and median(map(len, values)) <= 30:
            # Missing from a column of classes: the fewer of them that occur once, the more that says.
            votes += 1 - sum(values.count(value) == 1 for value in values) / len(values) * 2
        else:
            shorter = sum(len(value) <= len(cell) for value in values) / len(values)
            votes += 1 if shorter < 0.03 and len(cell) < 0.5 * median(map(len, values)) else -0.7
    return votes


def _footnote_rows(rows: list[Row]) -> int:
    """How many of these last rows are notes."""
    for count, row in enumerate(reversed(rows)):
        cells = [cell for cell in row if cell]
        if not all(map(_FOOTNOTE.match, cells)) or len(row) < (2 if cells[0] == "```" else 3):
            return count
    return len(rows)


def _without_repeated_header(data: pd.DataFrame, header_rows: list[Row]) -> pd.DataFrame:
    """Drop the copies of the header that files have when pasted together or laid out for printing."""
    for names in dict.fromkeys(tuple(row) for row in header_rows if _filled(row) > 1):
        repeats = data
        for column, name in enumerate(names):
            if name and len(repeats):
                repeats = repeats[repeats[column].astype("str").str.strip(PADDING) == name]
        data = data.drop(repeats.index) if len(repeats) else data
    return data
