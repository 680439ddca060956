"""Follow-ups stay on their orders' side of a split."""

import pandas as pd

from govtext_core.corpus.corpus import Corpus
from govtext_core.tables.roles import Roles


def test_a_follow_up_is_grouped_with_every_order_that_it_could_mean():
    rows = [
        ("20260001", "路灯坏了三天"),
        ("20260002", "学费收得太贵"),
        ("20260003", "催办20260001，另见20260002"),
        ("20260004", "小区半夜停水"),
        ("20260004", "公交总是晚点"),
        ("20260005", "请问20260004何时答复"),
        ("20260006", "工地噪音扰民"),
        ("20260006", "医保无法报销"),
        ("", "查不到单号19990101"),
    ]
    table = pd.DataFrame(rows, range(10, 19), ["number", "text"])
    corpus = Corpus(table, Roles(body="text", id="number"))
    assert pd.factorize(corpus.groups)[0].tolist() == [0, 0, 0, 1, 1, 1, 2, 3, 4]
    assert corpus.earlier_rows.to_dict() == {12: 10}
    assert Corpus(table, Roles(body="text")).groups.is_unique
