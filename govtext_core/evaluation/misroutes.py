"""Where messages went astray, from a confusion matrix."""

import numpy as np
import pandas as pd


def misroutes(confusion: pd.DataFrame) -> pd.DataFrame:
    """List each pair of `label` and `predicted` that differ, the most `messages` first.

    `share_lost` is of the label's own messages; `share_received`, of all that were sent to `predicted`.
    """
    counts = confusion.to_numpy()
    label, predicted = np.nonzero(counts * ~np.eye(len(counts), dtype=bool))
    messages = counts[label, predicted]
    pairs = {
        "label": confusion.index[label],
        "predicted": confusion.columns[predicted],
        "messages": messages,
        "share_lost": messages / counts.sum(axis=1)[label],
        "share_received": messages / counts.sum(axis=0)[predicted],
    }
    return pd.DataFrame(pairs).sort_values("messages", ascending=False, kind="stable", ignore_index=True)


def balance(confusion: pd.DataFrame) -> pd.DataFrame:
    """Count each class's own `messages`, those it `lost`, and those of others that it `received`."""
    kept, own = np.diag(confusion), confusion.sum(axis=1)
    return pd.DataFrame({"messages": own, "lost": own - kept, "received": confusion.sum(axis=0) - kept})


def most_confused(confusion: pd.DataFrame, count: int) -> pd.Index:
    """Choose `count` classes, those of the largest misroutes first, and give them in the matrix's order."""
    involved = misroutes(confusion)[["label", "predicted"]].to_numpy().ravel()
    return confusion.index[confusion.index.isin(pd.unique(np.append(involved, confusion.index))[:count])]
