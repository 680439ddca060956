"""What a confusion matrix says, in plain words."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from govtext_core.evaluation.metrics import Scores
from govtext_core.evaluation.misroutes import balance, misroutes
from govtext_core.i18n import _

ENOUGH = 20  # with fewer messages, a class's rate is uncertain by some twenty points
_MOST_NAMED = 6


def findings(scores: Scores, classes: Iterable[str] = ()) -> list[str]:
    """`classes` may name some that have no message in the matrix at all."""
    flows, pairs = balance(scores.confusion), misroutes(scores.confusion)
    sentences = [_total(scores.rows, int(flows["lost"].sum()))]
    if len(pairs):
        loser, receiver = flows["lost"].idxmax(), flows["received"].idxmax()
        sentences.append(
            _(
                "{name} loses the most messages: {lost} of its {n}. "
                "The largest part, {most}, goes to {other}.",
                **_losses(loser, flows, pairs),
            )
        )
        rates = (flows["lost"] / flows["messages"])[flows["messages"] >= ENOUGH]
        if rates.max() > flows.at[loser, "lost"] / flows.at[loser, "messages"]:
            sentences.append(
                _(
                    "{name} loses the largest share of its messages: {share:.1%}, {lost} of {n}.",
                    share=rates.max(),
                    **_losses(rates.idxmax(), flows, pairs),
                )
            )
        sentences.append(
            _(
                "{name} receives the most that belong elsewhere: {received}. "
                "The largest part, {most}, belongs to {other}.",
                **_gains(receiver, flows, pairs),
            )
        )
        sentences += _overlaps(scores.confusion)
    sizes = flows["messages"].reindex(flows.index.union(list(set(classes) - {""})), fill_value=0)
    return sentences + _too_few(sizes)


def department_findings(scores: Scores, name: str) -> list[str]:
    flows, pairs = balance(scores.confusion), misroutes(scores.confusion)
    lost = _("{name} loses none of its {n} messages.", name=name, n=flows.at[name, "messages"])
    received = _("{name} receives none that belong elsewhere.", name=name)
    if flows.at[name, "lost"]:
        lost = _(
            "{name} loses {lost} of its {n} messages. The largest part, {most}, goes to {other}.",
            **_losses(name, flows, pairs),
        )
    if flows.at[name, "received"]:
        received = _(
            "{name} receives {received} that belong elsewhere. The largest part, {most}, belongs to {other}.",
            **_gains(name, flows, pairs),
        )
    return [lost, received, *_too_few(flows["messages"][[name]])]


def _total(rows: int, astray: int) -> str:
    return _(
        "Misrouted: {astray:,} of {n:,} messages, or {share:.1%}.", astray=astray, n=rows, share=astray / rows
    )


def _losses(name: str, flows: pd.DataFrame, pairs: pd.DataFrame) -> dict[str, object]:
    worst, own = pairs[pairs["label"] == name].iloc[0], flows.loc[name]
    return {"name": name, "lost": own["lost"], "n": own["messages"]} | {
        "most": worst["messages"],
        "other": worst["predicted"],
    }


def _gains(name: str, flows: pd.DataFrame, pairs: pd.DataFrame) -> dict[str, object]:
    worst = pairs[pairs["predicted"] == name].iloc[0]
    received = flows.at[name, "received"]
    return {"name": name, "received": received, "most": worst["messages"], "other": worst["label"]}


def _overlaps(confusion: pd.DataFrame) -> Iterator[str]:
    """The two pairs with the most traffic in both directions. One message each way could be chance."""
    counts = confusion.to_numpy()
    mutual = np.triu(counts * counts.T, 1) * (np.minimum(counts, counts.T) >= 2)
    for cell in np.argsort(-mutual, axis=None, kind="stable")[: min(2, np.count_nonzero(mutual))]:
        one, other = divmod(cell, len(counts))
        yield _(
            "{one} and {other} overlap: {there} of the first's messages go to the second, "
            "and {back} the other way.",
            one=confusion.index[one],
            other=confusion.index[other],
            there=counts[one, other],
            back=counts[other, one],
        )


def _too_few(sizes: pd.Series) -> list[str]:
    few = sizes[sizes < ENOUGH].sort_values(kind="stable")
    if few.empty:
        return []
    names = _(", ").join(f"{name} ({size})" for name, size in few.head(_MOST_NAMED).items())
    if len(few) > _MOST_NAMED:
        names = _("{names} and {n} more", names=names, n=len(few) - _MOST_NAMED)
    return [_("Too few messages to judge (under {enough}): {names}.", enough=ENOUGH, names=names)]
