"""What a confusion matrix says, in plain words."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from govtext_core.evaluation.causes import UNCLEAR, summary
from govtext_core.evaluation.metrics import ENOUGH, Scores
from govtext_core.evaluation.misroutes import balance, misroutes
from govtext_core.i18n import _

_MOST_NAMED, _LEADING_CAUSES = 4, 3


def total(scores: Scores) -> str:
    """Say how many messages went astray, and what share that is if they are enough for one."""
    counts = {"astray": scores.rows - int(np.trace(scores.confusion)), "n": scores.rows}
    if scores.rows < ENOUGH:
        return _("Misrouted: {astray:,} of {n:,} messages, which are too few for a percentage.", **counts)
    return _(
        "Misrouted: {astray:,} of {n:,} messages, or {share:.1%}.", share=1 - scores.accuracy.value, **counts
    )


def leading_causes(astray: pd.DataFrame) -> list[str]:
    """Name the commonest causes of these diagnosed rows, in one sentence or none."""
    leading = summary(astray).drop(UNCLEAR, errors="ignore").head(_LEADING_CAUSES)
    named = [f"{name} ({count:,})" for name, count in zip(leading["name"], leading["messages"], strict=True)]
    return [_("Main causes: {causes}.", causes=_("; ").join(named))] if named else []


def findings(scores: Scores) -> list[str]:
    """Name the classes that lose or wrongly receive the most, are confused, or are too small to judge."""
    flows, pairs = balance(scores.confusion), misroutes(scores.confusion)
    sentences = []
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
    return sentences + _too_few(flows["messages"])


def department_findings(scores: Scores, name: str) -> list[str]:
    flows, pairs = balance(scores.confusion), misroutes(scores.confusion)
    lost = _("{name} loses none of its {n} messages.", name=name, n=flows.at[name, "messages"])
    if not flows.at[name, "messages"]:
        lost = _("{name} has no messages of its own here.", name=name)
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
    """Name the two pairs that are most confused both ways. One message each way could be chance."""
    counts = confusion.to_numpy()
    mutual = np.triu(counts * counts.T, 1) * (np.minimum(counts, counts.T) >= 2)
    for cell in np.argsort(-mutual, axis=None, kind="stable")[: min(2, np.count_nonzero(mutual))]:
        one, other = divmod(cell, len(counts))
        yield _(
            "{one} and {other} are often confused: {there} of the first's messages go to the second, "
            "and {back} the other way.",
            one=confusion.index[one],
            other=confusion.index[other],
            there=counts[one, other],
            back=counts[other, one],
        )


def _too_few(sizes: pd.Series) -> list[str]:
    """Name the classes with too few messages to judge or, if there are many, count them."""
    few = sizes[sizes.between(1, ENOUGH - 1)].sort_values(kind="stable")
    if few.empty:
        return []
    if len(few) > _MOST_NAMED:
        return [
            _(
                "{classes:,} classes have too few messages to judge (under {enough} each, {n:,} together).",
                classes=len(few),
                enough=ENOUGH,
                n=few.sum(),
            )
        ]
    names = _(", ").join(f"{name} ({size})" for name, size in few.items())
    return [_("Too few messages to judge (under {enough}): {names}.", enough=ENOUGH, names=names)]
