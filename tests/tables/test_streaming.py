"""`predict` goes through a file in batches, and writes what it would for the file read whole."""

import subprocess
import sys

import pytest

import govtext_core as govtext
from govtext_core.progress import Cancelled, Progress
from govtext_core.tables.formats import grids
from govtext_core.tables.reading import Upload
from govtext_core.tables.writing import table_bytes
from tests import samples
from tests.tables.test_reading_text import SAVED_AS, plain

FORMS = {name: lambda table, save=save: save(table).encode() for name, save in SAVED_AS.items()} | {
    "gbk": lambda table: plain(table).encode("gbk"),
    "utf-16": lambda table: plain(table, sep="\t").encode("utf-16"),
    "no header": lambda table: plain(table, header=False).encode(),
    "row names": lambda table: plain(table, index=True, index_label=False).encode(),
    "guarded": lambda table: table_bytes(table.assign(predicted="=1+1"), ".csv"),
    "late unnamed column": lambda table: plain(table.assign(**{"": [*[""] * 5, "急"]})).encode(),
    "short first rows": lambda table: "内容,部门,备注\n公交\n学校\n污水\n地铁\n票价,交通,急\n".encode(),
    "never quotes": lambda table: '内容\t部门\n公交\t甲\n学校\t乙\n"污水"太臭\t丙\n"地铁\t甲\n'.encode(),
    "json": lambda table: table.to_json(orient="records", lines=True).encode(),
    "xlsx": table_bytes,
}


@pytest.fixture(scope="module")
def router():
    return govtext.train(samples.corpus()).router


def assert_streams_alike(router, sources, out, monkeypatch, **named):
    whole = router.predict(router.read(*sources, **named))
    monkeypatch.setattr(grids, "BATCH_ROWS", 2)
    assert govtext.predict_files(router, *sources, out=out, **named) == len(whole)
    assert out.read_bytes() == table_bytes(whole, ".csv")
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_file(router, orders, form, tmp_path, monkeypatch):
    assert_streams_alike(router, [Upload("a.csv", FORMS[form](orders))], tmp_path / "out.csv", monkeypatch)


def test_several_files_and_a_named_column(router, orders, tmp_path, monkeypatch):
    sources = [
        Upload("a.csv", plain(orders[:3]).encode()),
        Upload("b.xlsx", table_bytes(orders.iloc[3:, ::-1].assign(份数=2))),
        Upload("c.csv", plain(orders, header=False).encode("gbk")),
    ]
    assert_streams_alike(router, sources, tmp_path / "out.csv", monkeypatch, body="标题")


def test_roles_are_guessed_from_all_of_a_long_file(router, tmp_path, monkeypatch):
    table = samples.table(900).set_axis(["甲", "乙", "丙"], axis="columns")
    table.loc[:600, "乙"] = ""
    source, seen = Upload("a.csv", plain(table).encode()), []
    monkeypatch.setattr(grids, "BATCH_ROWS", 600)
    govtext.predict_files(router, source, out=tmp_path / "out.csv", on_read=seen.append)
    assert seen[0].roles.body == "乙"
    assert (tmp_path / "out.csv").read_bytes() == table_bytes(router.predict(router.read(source)), ".csv")


@pytest.mark.parametrize(
    ("row", "cause"),
    [("9,one, two,b", "more cells"), ("9,first\nsecond,b", "broken"), ('9,"open', "quot")],
)
def test_a_fault_in_a_later_batch_leaves_the_old_output(router, row, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(grids, "BATCH_ROWS", 2)  # the broken row lies in two batches
    source = Upload("a.csv", ("id,text,label\n" + "1,fine,a\n" * 4 + row).encode())
    (out := tmp_path / "out.csv").write_text("old")
    with pytest.raises(govtext.UserError, match=f"Row 6 .*{cause}"):
        govtext.predict_files(router, source, out=out)
    assert out.read_text() == "old" and list(tmp_path.iterdir()) == [out]


def test_stopping_half_way_leaves_nothing(router, orders, tmp_path, monkeypatch):
    def stop(update):
        if update.fraction > 0.6:
            raise Cancelled

    monkeypatch.setattr(grids, "BATCH_ROWS", 2)
    source = Upload("a.csv", plain(orders).encode())
    with pytest.raises(Cancelled):
        govtext.predict_files(router, source, out=tmp_path / "out.csv", progress=Progress(stop))
    assert not list(tmp_path.iterdir())


PEAKS = """
import re, govtext_core as govtext
from govtext_core.tables import profiles
from govtext_core.tables.formats import grids
grids.BATCH_ROWS = profiles._SAMPLE_ROWS = 200
for name in ("small.csv", "large.csv"):
    govtext.predict_files(govtext.load_router("model"), name, out="out.csv")
    print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads peak memory as Linux gives it")
def test_memory_does_not_grow_with_the_file(router, tmp_path):
    govtext.save_router(router, tmp_path / "model")
    for name, rows in {"small.csv": 600, "large.csv": 6000}.items():
        (tmp_path / name).write_text("content,备注\n" + f"公交线路太少,{'note ' * 4000}\n" * rows, "utf-8")
    small, large = map(int, subprocess.check_output([sys.executable, "-c", PEAKS], cwd=tmp_path).split())
    assert (tmp_path / "out.csv").stat().st_size > 120e6 and large - small < 40_000  # kilobytes
