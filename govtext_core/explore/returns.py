"""Matters that came back after they were answered."""

import re

import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.explore.groups import Groups, as_name, opening_line
from govtext_core.explore.phrase_vectors import opening_texts
from govtext_core.explore.place_names import Places
from govtext_core.explore.voices import linked, quoted_orders, thread_keys
from govtext_core.explore.word_lists import any_listed
from govtext_core.tables.cells import as_times
from govtext_core.tables.roles import reply_time_column
from govtext_core.text.normalising import normalise

_ALIKE = 0.2  # twice what a matter needs, which messages can reach by naming the same road
# Characters before an answer in which a "no" denies it, and after it in which a "still" refers to it.
_NEAR = {"zh": (6, 30), "en": (16, 100), "es": (16, 100)}


def find_returns(corpus: Corpus, matters: Groups) -> Groups:
    """Group each message that came back with its matter's others, and mark it in `members` as `returned`.

    A matter here is an order with its follow-ups, or the closely alike messages of a matter with a place.
    """
    rows = corpus.table.index[~corpus.is_copy]
    grouped = matters.members["group"]
    sizes = grouped.groupby(grouped).transform("size")
    likeness = (sizes * matters.members["typicality"] - 1) / (sizes - 1)  # to the others, without itself
    local = grouped[(grouped.map(matters.names["place"]) != "") & (likeness >= _ALIKE)]
    threads = linked(corpus.table.index, [*thread_keys(corpus), local])[rows]
    returned = _say_so(corpus, rows) | _follow_a_reply(corpus, threads)
    threads = threads[threads.isin(threads[returned])]
    members = pd.DataFrame({"group": threads, "returned": returned, "time": corpus.times}, threads.index)
    members = members.sort_values(["group", "returned", "time"], ascending=[True, False, True])
    members["typicality"] = members["returned"].astype(float)
    firsts = members["group"].drop_duplicates()
    titles = pd.Series([opening_line(corpus, row) for row in firsts.index], firsts.to_numpy(), dtype="str")
    # One order goes by its own title, but a matter by what most of its messages share.
    shares = (
        matters.named()[local.index].reindex(threads.index).groupby(threads).value_counts(True, dropna=False)
    )
    titles.update(shares[shares > 0.5].reset_index(level=1).iloc[:, 0].dropna())
    places = Places.of(corpus, opening_texts(corpus)).shared(threads)
    names = pd.DataFrame(
        {"title": titles, "place": [as_name(corpus, [place]) for place in places[titles.index]]}
    )
    return Groups(members.drop(columns="time"), names.astype("str"))


def _say_so(corpus: Corpus, rows: pd.Index) -> pd.Series:
    """Mark the messages that tell of an earlier answer or order, and say that the matter goes on."""
    answered, again, still, no = (
        any_listed(corpus.language, name) for name in ("answered", "again", "still", "negations")
    )
    before, after = _NEAR[corpus.language]

    def says_so(body: str, quotes_an_order: bool) -> bool:
        answers = [
            found.end()
            for found in answered.finditer(body)
            if not no.search(_last_clause(body[max(found.start() - before, 0) : found.start()]))
        ]
        if quotes_an_order and again.search(body):
            return True
        return any(again.search(body, end) or still.search(body, end, end + after) for end in answers)

    bodies, quoting = (
        normalise(corpus.messages["body"][rows].tolist()),
        rows.isin(quoted_orders(corpus).index),
    )
    return pd.Series([*map(says_so, bodies, quoting)], rows, dtype=bool)


def _last_clause(text: str) -> str:
    return re.split(r"[,.;!?。]", text)[-1]


def _follow_a_reply(corpus: Corpus, threads: pd.Series) -> pd.Series:
    """Mark the messages that came after another of their matter had been replied to."""
    if (column := reply_time_column(corpus.table, corpus.roles)) is None:
        return pd.Series(False, threads.index)
    sent, replied = (
        corpus.times[threads.index],
        as_times(corpus.table[column], corpus.roles.day_first)[threads.index],
    )
    return sent > replied.where(replied >= sent).groupby(threads).transform("min")
