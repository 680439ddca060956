"""A message gets one answer, whether it is stored as plain text, with tags or as entities."""

import pandas as pd
from fastapi.testclient import TestClient

import govtext_core as govtext
from govtext_core.api import create_app
from govtext_core.tables.reading import read_table
from tests import samples

PLAIN = "公交线路太少，等车要一个小时。"
STORED = [
    PLAIN,
    f'<p style="font-family:学校"><span title="学校 污水">{PLAIN}</span>&nbsp;<br/></p>',
    "".join(f"&#{ord(letter)};" for letter in PLAIN),
]


def test_every_way_in_gives_one_answer(tmp_path):
    router = govtext.train(samples.corpus()).router
    answer = ["predicted", "confidence", "decision", "keywords"]
    direct = router.route(pd.DataFrame({"title": "", "body": STORED}))
    assert len(direct[answer].drop_duplicates()) == 1

    pd.DataFrame({"内容": STORED}).to_csv(tmp_path / "in.csv", index=False)
    govtext.predict_files(router, tmp_path / "in.csv", out=tmp_path / "out.csv")
    written = read_table(tmp_path / "out.csv")
    assert written["内容"].tolist() == STORED
    assert written[answer].to_numpy().tolist() == direct[answer].astype("str").to_numpy().tolist()

    client = TestClient(create_app(router, None), base_url="http://127.0.0.1")
    first, *others = (client.post("/route", json={"body": body}).json() for body in STORED)
    assert others == [first, first] and first["departments"][0]["name"] == direct["predicted"][0]
