"""Large inputs for the benchmarks, made from a small real corpus."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from govtext_core.corpus.corpus import Corpus
from govtext_core.tables.roles import Roles

ROLES = Roles(title="title", body="body", label="label", time="time")
_CLAUSE = r"[^，。,.]+.?"
_YEAR = 365 * 24 * 3600


def recombined(corpus: Corpus, rows: int, characters: int | None = None, seed: int = 0) -> pd.DataFrame:
    """A year of messages in the columns of `ROLES`, which are not mere duplicates.

    Each has a real message's title and class, and clauses drawn from all the bodies of that class: as many as
    the real one has, or in proportion, so that the mean length of a body is about `characters`.
    """
    rng = np.random.default_rng(seed)
    real = corpus.messages[["title", "body"]].assign(label=corpus.labels).sort_values("label", kind="stable")
    clauses = real["body"].str.findall(_CLAUSE).map(lambda found: found or [""])
    counts = clauses.str.len()
    pool = pa.array(clauses.explode().tolist(), pa.large_string())
    first_of_class = (counts.cumsum() - counts).groupby(real["label"]).transform("min").to_numpy()
    in_class = counts.groupby(real["label"]).transform("sum").to_numpy()

    models = rng.integers(len(real), size=rows)
    scale = characters / real["body"].str.len().mean() if characters else 1
    wanted = np.maximum(1, counts.to_numpy()[models] * scale + rng.random(rows)).astype(np.int64)
    owners = models.repeat(wanted)
    drawn = pool.take(first_of_class[owners] + rng.integers(in_class[owners]))
    grouped = pa.LargeListArray.from_arrays(np.r_[0, wanted.cumsum()], drawn)
    bodies = pc.binary_join(grouped, pa.scalar("", pa.large_string()))
    times = pd.Timestamp("2025-01-01") + pd.to_timedelta(np.sort(rng.integers(_YEAR, size=rows)), "s")
    table = real[["title", "label"]].iloc[models].reset_index(drop=True)
    table = table.assign(body=pd.Series(bodies, dtype="str"), time=times.astype("str"))
    return table[["time", "title", "body", "label"]]
