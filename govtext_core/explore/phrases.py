"""Wording that a model should not learn from: stock phrases, and text that gives the label away."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.terms import some_rows
from govtext_core.i18n import N_
from govtext_core.progress import SILENT, Progress
from govtext_core.text.closing_request import addressee
from govtext_core.text.normalising import normalise

STOCK, GIVEAWAY = "stock", "giveaway"

_COUNTED_ROWS, _MINED_ROWS, _MINED_OF_A_CLASS = 10_000, 3_000, 200
_ENDS = 250  # characters at each end of a long body, where greetings and operators' notes are
_MOST_PIECES = 40
_MOST_STOCK = 60
_SURE = 0.8  # of the messages with a phrase, the share in one class from which it tells that class
_OFFICE = re.compile(r"(?:局|厅|委|管委会|办事处|街道办|支队|大队)$")
_DISTRICT = re.compile(r"^[省市区县](?=...)")


def telling_phrases(corpus: Corpus, progress: Progress = SILENT) -> pd.DataFrame:
    """List each `phrase`, its `kind`, `share` of the messages, commonest `label` and that one's `purity`.

    Phrases that are stripped already are not found again.
    """
    progress(N_("Looking for recurring phrases"))
    rows = some_rows(corpus.table.index[~corpus.digests.duplicated() & ~corpus.is_copy], _COUNTED_ROWS)
    texts, labels = _texts(corpus, rows), corpus.labels.loc[rows]
    shares = labels[labels != ""].value_counts(normalize=True)
    common = _recurring(corpus, texts.loc[some_rows(rows, _MINED_ROWS)], share=0.01, fewest=5)
    stock = _without_chance_endings(
        {phrase: share for phrase, share, at_edge in common if at_edge and _is_long(corpus, phrase)}
    )
    suspects = _suspects(corpus, texts, labels, progress.part(0.2, 0.8)) if len(shares) > 1 else []
    progress(N_("Looking for recurring phrases"), 0.8)
    table = pd.DataFrame(
        [_figures(phrase, texts, labels) for phrase in dict.fromkeys([*stock[:200], *suspects])],
        columns=["phrase", "share", "label", "purity"],
    )
    usual = table["label"].map(shares.to_dict()).astype(float)
    tells = table["purity"] >= np.maximum(_SURE, (1 + usual) / 2)
    # A common phrase that keeps to one class is either that class's subject or a giveaway: never stock.
    kinds = {GIVEAWAY: tells & table["phrase"].isin(suspects), STOCK: ~tells & table["phrase"].isin(stock)}
    table = table.assign(kind=np.select(list(kinds.values()), list(kinds), ""))
    table = table[table["kind"] != ""].sort_values("share", ascending=False, kind="stable")
    return table[(table["kind"] == GIVEAWAY) | (table.groupby("kind").cumcount() < _MOST_STOCK)]


def request_addressees(corpus: Corpus) -> pd.Series:
    """Return the share of the messages whose closing request names each addressee, the commonest first."""
    bodies = normalise(corpus.messages["body"][some_rows(corpus.table.index, _COUNTED_ROWS)].tolist())
    return pd.Series(map(addressee, bodies)).value_counts(normalize=True).drop("", errors="ignore")


def _texts(corpus: Corpus, rows: pd.Index) -> pd.Series:
    """Prepare the texts, with a bar wherever a phrase could not be stripped across."""
    titles, bodies = (
        corpus.preparation.texts(corpus.messages[column].loc[rows].tolist()) for column in ("title", "body")
    )
    bodies = [body if len(body) <= 2 * _ENDS else f"{body[:_ENDS]}|{body[-_ENDS:]}" for body in bodies]
    return pd.Series(
        [f"{title}|{body}" for title, body in zip(titles, bodies, strict=True)], rows, dtype="str"
    )


def _is_long(corpus: Corpus, phrase: str) -> bool:
    return len(phrase) >= 5 and not phrase.isascii() if corpus.language == "zh" else phrase.count(" ") >= 2


def _without_chance_endings(shares: dict[str, float]) -> list[str]:
    """A phrase that opens every message also recurs with each word that happens to follow it."""
    commonest = list(shares)[:20]
    return [
        phrase
        for phrase, share in shares.items()
        if not any(part in phrase and shares[part] > 3 * share for part in commonest)
    ]


def _figures(phrase: str, texts: pd.Series, labels: pd.Series) -> tuple[str, float, str, float]:
    found = labels[texts.str.contains(phrase, regex=False)]
    classes = found[found != ""].value_counts(normalize=True)
    label, purity = next(iter(classes.items()), ("", np.nan))
    return phrase, len(found) / len(texts), str(label), purity


def _suspects(corpus: Corpus, texts: pd.Series, labels: pd.Series, progress: Progress) -> list[str]:
    """Find the phrases that recur in one class and name it or an office, or that half of it repeats."""
    classes = texts[labels != ""].groupby(labels[labels != ""])
    suspects, frames, all_names = [], set(), set()
    for at, (label, members) in enumerate(classes):
        progress(N_("Looking for recurring phrases"), at / len(classes))
        [name] = normalise([str(label)])
        names = [form for form in {name, _DISTRICT.sub("", name)} if len(form) > 1 and form[-1].isalpha()]
        all_names.update(names)
        members = members.loc[some_rows(members.index, _MINED_OF_A_CLASS)]
        for phrase, share, at_edge in _recurring(corpus, members, share=0.05, fewest=3):
            named = [form for form in names if form in phrase]
            is_template = share >= 0.5 and len(members) >= 10 and at_edge and _is_long(corpus, phrase)
            names_office = any(
                len(word) > 2 and _OFFICE.search(word) for word in corpus.preparation.terms(phrase)
            )
            if named or is_template or names_office:
                suspects.append(phrase)
            if named and (frame := phrase.partition(max(named, key=len))[::2]) != ("", ""):
                frames.add(frame)
    # What an operator writes for the large departments, they write for the small ones too.
    for before, after in sorted(frames):
        pattern = f"({re.escape(before)}(?:{'|'.join(map(re.escape, sorted(all_names)))}){re.escape(after)})"
        suspects += texts[texts.str.contains(pattern[1:-1])].str.extract(pattern)[0].unique().tolist()
    found = set(suspects)  # 市教育局 and 教育局的 add nothing to 教育局
    return [phrase for phrase in suspects if phrase[1:] not in found and phrase[:-1] not in found]


def _recurring(
    corpus: Corpus, texts: pd.Series, share: float, fewest: int
) -> Iterator[tuple[str, float, bool]]:
    """Yield each run of words that enough texts hold, its share, and whether it keeps to a clause's edge.

    The commonest come first. A run that is mostly part of a longer one is left out.
    """
    cut = [[*corpus.preparation.segmenter.pieces(text), "|"] for text in texts]
    pieces = ["|", *chain.from_iterable(cut)]
    runs = _frequent_runs(
        pieces, np.repeat(np.arange(-1, len(cut)), [1, *map(len, cut)]), max(share * len(cut), fewest)
    )
    for count, start, size, at_edge in sorted(runs, reverse=True):
        phrase = "".join(pieces[start : start + size])
        yield phrase, count / len(cut), at_edge


def _frequent_runs(
    pieces: Sequence[str], rows: np.ndarray, fewest: float
) -> list[tuple[int, int, int, bool]]:
    """Give each run its count of rows, its first start, its size, and whether it keeps to a clause's edge.

    Runs grow a piece at a time, and only those that are still common enough grow further.
    """
    codes, distinct = pd.factorize(np.array(pieces, dtype=object))
    is_word = np.array([piece[0].isalpha() for piece in distinct])[codes]
    is_space = np.array([piece == " " for piece in distinct])[codes]
    joins = is_word | (is_space & np.roll(is_word, 1) & np.roll(is_word, -1))
    starts = np.flatnonzero(is_word)
    runs = np.zeros(len(starts), dtype=np.int64)
    levels: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
    for size in range(1, _MOST_PIECES + 1):
        going = joins[starts + size - 1]
        starts = starts[going]
        runs = pd.factorize(runs[going] * len(distinct) + codes[starts + size - 1])[0]
        counts = np.bincount(pd.unique(runs * len(rows) + rows[starts]) // len(rows))[runs]
        starts, runs, counts = (values[counts >= fewest] for values in (starts, runs, counts))
        if not len(starts):
            break
        levels.append((starts, runs, counts))
    found = []
    # Of the longer runs that start at each place, and that end there: how many rows hold the commonest.
    onwards, backwards = np.zeros(len(codes), dtype=int), np.zeros(len(codes), dtype=int)
    for size, (starts, runs, counts) in reversed(list(enumerate(levels, 1))):
        whole = is_word[starts + size - 1]
        starts, runs, counts = starts[whole], runs[whole], counts[whole]
        ends = starts + size - 1
        places = pd.DataFrame(
            {
                "count": counts,
                "start": starts,
                "longer": np.maximum(onwards[starts], backwards[ends]),
                "edge": ~joins[starts - 1] | ~joins[ends + 1],
            }
        )
        each = places.groupby(runs).agg({"count": "first", "start": "first", "longer": "max", "edge": "mean"})
        each = each[each["longer"] < 0.8 * each["count"]]
        found += [(count, start, size, edge >= 0.6) for count, start, _, edge in each.itertuples(index=False)]
        onwards[starts], backwards[ends] = counts, counts
    return found
