"""The map's sample, layout and figure, and the nearest messages."""

import numpy as np
import pandas as pd
import pytest

from govtext_core.charts.message_map import Colouring, map_chart
from govtext_core.charts.palette import class_colours
from govtext_core.corpus.corpus import Corpus
from govtext_core.explore import projection
from govtext_core.explore.projection import densest_places, map_rows, project, sketch, wording_embeddings
from govtext_core.explore.similar_cases import similar_messages
from govtext_core.i18n import UserError
from govtext_core.progress import Cancelled, Progress
from govtext_core.tables.roles import Roles
from tests import samples


def of_bodies(bodies, labels="a"):
    return Corpus(pd.DataFrame({"text": bodies, "class": labels}), Roles(body="text", label="class"))


def agreement(places, labels):
    """The share of points whose nearest other point has their label."""
    distances = np.linalg.norm(places[:, None] - places, axis=2) + np.diag([np.inf] * len(places))
    return (labels.to_numpy()[distances.argmin(axis=1)] == labels.to_numpy()).mean()


def test_a_sample_keeps_the_small_classes_and_leaves_out_empty_messages():
    corpus = of_bodies(["text"] * 5012 + [""] * 3, ["large"] * 5000 + ["small"] * 10 + ["tiny"] * 5)
    rows = map_rows(corpus, 200)
    assert corpus.labels[rows].value_counts().to_dict() == {"large": 188, "small": 10, "tiny": 2}
    assert map_rows(corpus, 50).equals(rows[:50])


@pytest.mark.parametrize("language", ["zh", "en"])
def test_the_sketch_already_keeps_subjects_together(language):
    corpus = samples.corpus(language=language)
    places = sketch(corpus)
    assert agreement(places.to_numpy(), corpus.labels[places.index]) > 0.8


@pytest.mark.parametrize("method", ["tsne", "umap"])
def test_a_layout_keeps_subjects_together_beyond_its_landmarks_too(monkeypatch, method):
    monkeypatch.setattr(projection, "LANDMARKS", 90)
    corpus = samples.corpus(60)
    rows = map_rows(corpus, 180)
    places = project(wording_embeddings(corpus, rows), method)
    assert len(np.unique(places, axis=0)) == 180
    assert agreement(places[90:], corpus.labels[rows[90:]]) > 0.85


def test_a_layout_reports_its_progress_and_can_be_cancelled():
    def listener(update):
        if 0.3 < update.fraction < 0.9:
            raise Cancelled

    with pytest.raises(Cancelled):
        project(np.random.default_rng(0).random((40, 5)), "tsne", Progress(listener))


@pytest.mark.parametrize(
    "bodies", [["路灯坏了"] * 8, ["路灯坏了", "路灯不亮", "水", "学费", "学费太贵", "路灯"]]
)
def test_few_or_identical_messages_still_have_places(bodies):
    corpus = of_bodies(bodies)
    places = project(wording_embeddings(corpus, corpus.table.index), "tsne")
    assert places.shape == (len(bodies), 2)
    assert np.isfinite(places).all()
    assert len(map_chart(corpus, sketch(corpus), Colouring(corpus.labels, "", {"a": "red"})).data) == 1


@pytest.mark.parametrize(
    ("bodies", "cause"), [(["路灯", ""] * 4, "at least 5"), (list("水电气路桥"), "in common")]
)
def test_a_corpus_that_cannot_be_mapped_is_told_why(bodies, cause):
    with pytest.raises(UserError, match=cause):
        sketch(of_bodies(bodies))


def test_a_class_in_two_patches_is_named_in_the_larger():
    places = pd.DataFrame({"x": [0, 0.1, 0.2, 10, 10.1], "y": 0.0})
    assert densest_places(places, pd.Series(["a"] * 5)).loc["a", "x"] == 0.1


def test_the_figure_has_each_row_once_and_shows_markup_as_text():
    corpus = of_bodies(["<x href='x'>路灯"] * 6, ["<b>甲</b>", "乙", ""] * 2)
    places = pd.DataFrame({"x": np.arange(6.0), "y": np.arange(6.0)}).iloc[::-1]
    colouring = Colouring(corpus.labels[corpus.labels != ""], "none", class_colours(corpus.labels))
    figure = map_chart(corpus, places, colouring)
    name = "&lt;b&gt;甲&lt;/b&gt;"
    assert {trace.name: sorted(trace.customdata) for trace in figure.data} == {
        "none": [2, 5],
        name: [0, 3],
        "乙": [1, 4],
    }
    assert all((trace.x == trace.customdata).all() for trace in figure.data)
    assert all("&lt;x href" in text for trace in figure.data for text in trace.hovertext)
    assert {note.text for note in figure.layout.annotations} == {name, "乙"}


def test_times_are_coloured_in_order_and_missing_ones_are_grey():
    times = pd.Series(pd.to_datetime(["2026-03-01", None, "2026-01-01", "2026-02-01"]))
    places = pd.DataFrame({"x": np.arange(4.0), "y": 0.0})
    grey, timed = map_chart(of_bodies(["text"] * 4), places, Colouring(times, "none")).data
    assert grey.customdata.tolist() == [1]
    assert timed.marker.color.tolist() == [59, 0, 31]
    assert timed.marker.colorbar.ticktext[::4] == ("≤ 2026-01-01", "≥ 2026-03-01")


def test_the_nearest_messages_share_the_wording_and_keep_to_the_rows_asked_for():
    corpus = of_bodies(["小区路灯坏了没人修", "学费太贵", "路灯坏了三天", "", "小区停水"])
    own = similar_messages(corpus, corpus.messages.loc[[0]])
    assert own.index.tolist() == [0, 2, 4]
    assert own[0] == pytest.approx(1)
    typed = samples.messages("路灯坏了")
    assert similar_messages(corpus, typed, count=1).index.tolist() == [2]
    assert similar_messages(corpus, typed, among=pd.Index([0, 1])).index.tolist() == [0]
    assert similar_messages(corpus, samples.messages("unrelated")).empty
