"""Several models side by side, on the test messages that they share."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from govtext_core.charts.curves import curve_chart
from govtext_core.charts.intervals import interval_chart
from govtext_core.corpus.label_heading import label_heading
from govtext_core.evaluation.comparison import on_common_rows, paired_gain
from govtext_core.evaluation.metrics import ENOUGH, Scores, written_share
from govtext_core.i18n import UserError, _
from govtext_core.workspace.runs import SavedRun
from pages.widgets.charts import show_chart
from pages.widgets.controls import linked
from pages.widgets.review.scores import MEANINGS, explained, written_accuracy
from pages.widgets.tables import show_messages, show_table
from pages.widgets.text import plain, section


@dataclass(frozen=True)
class Rivals:
    """Each field is by name, and `runs` has the most accurate first."""

    runs: dict[str, SavedRun]
    answers: dict[str, pd.DataFrame]
    scores: dict[str, Scores]

    @classmethod
    def of(cls, runs: dict[str, SavedRun]) -> "Rivals":
        answers = dict(zip(runs, on_common_rows([run.predictions for run in runs.values()]), strict=True))
        if any(rows.empty for rows in answers.values()):
            raise UserError("These models have no test messages in common.")
        scores = {name: Scores.of(rows["label"], rows["predicted"]) for name, rows in answers.items()}
        ranked = sorted(runs, key=lambda name: -scores[name].accuracy.value)
        return cls({name: runs[name] for name in ranked}, answers, scores)

    def leaderboard(self) -> None:
        count = self.scores[next(iter(self.runs))].rows
        section(_("Leaderboard"))
        if count < ENOUGH:
            st.warning(_("They share only {n} test messages, which is too few to rank them.", n=count))
        else:
            st.caption(
                _("On the {n} test messages that all of them share; lines are 95% intervals.", n=count)
            )
            show_chart(
                interval_chart({name: self.scores[name].accuracy for name in self.runs}, _("Accuracy"))
            )
        table = pd.DataFrame(map(self._standing, self.runs))
        tested = [len(run.predictions) for run in self.runs.values()]
        if max(tested) > count:
            st.caption(_("Their test messages differ, so the table also gives each one's own test."))
            table[_("Own test messages")] = tested
            table[_("Accuracy on those")] = [*map(written_accuracy, self.runs.values())]
        show_table(table, "leaderboard", percent=map(_, MEANINGS) if count >= ENOUGH else ())
        st.caption(explained("Macro-F1", "Weighted F1"))

    def _standing(self, name: str) -> dict[str, object]:
        run, scores = self.runs[name], self.scores[name]
        figures: dict[str, object] = {_(figure): one.value for figure, one in scores.headline.items()}
        if scores.rows < ENOUGH:
            figures = {_("Accuracy"): written_share(scores.accuracy.value, scores.rows)}
        is_behind = paired_gain(self._right(name), self._right(next(iter(self.runs)))).is_real
        return {
            _("Model"): name,
            **figures,
            _("Really behind the first?"): _("yes") if is_behind else _("no"),
            _("Seconds"): round(run.record.seconds or 0),
            "MB": round(run.model_bytes / 1e6, 1),
        }

    def pair(self) -> None:
        if len(names := list(self.runs)) < 2:
            st.page_link(
                "pages/train.py",
                label=_("Train a second model to compare with."),
                icon=":material/arrow_forward:",
            )
            return
        left, right = st.columns(2)
        a, b = (
            left.selectbox("A", names, **linked("a", names, names[1])),
            right.selectbox("B", names, **linked("b", names, names[0])),
        )
        gain = paired_gain(self._right(a), self._right(b))
        figures = _(
            "B less A: {gain:+.1f} points (95% interval {low:+.1f} to {high:+.1f}; McNemar's p = {p:.3f}).",
            gain=100 * gain.value,
            low=100 * gain.low,
            high=100 * gain.high,
            p=gain.p_value,
        )
        verdict = _("The difference is real.") if gain.is_real else _("The difference could be chance.")
        st.info(f"{plain(figures)} {verdict}")
        st.caption(_("p is how often two equally good models would differ by this much or more."))
        said = self.answers[a][["label"]].set_axis([label_heading(self.runs[a].corpus)], axis=1)
        said = said.assign(A=self.answers[a]["predicted"], B=self.answers[b]["predicted"])
        differing = said[said["A"] != said["B"]]
        st.write(_("They disagree on {n} messages.", n=len(differing)))
        show_messages(self.runs[a].corpus, differing, "disagreements")

    def by_class(self) -> None:
        st.caption(_("F1 is high when a class neither loses its own messages nor receives those of others."))
        f1 = pd.DataFrame({name: self.scores[name].per_class["f1"] for name in self.runs})
        f1.insert(0, _("Test messages"), self.scores[next(iter(self.runs))].per_class["support"])
        f1 = f1[f1[_("Test messages")] > 0]  # a class that was only predicted has no F1 to compare
        show_table(f1.reset_index(names=_("Class")), "f1_by_class", percent=self.runs)

    def curves(self) -> None:
        learned = {name: run.record.curves for name, run in self.runs.items() if run.record.curves}
        if not learned:
            st.caption(_("Only networks have learning curves."))
            return
        st.caption(_("An epoch is one pass over the training messages. The lower the loss, the better."))
        shown = (
            ("validation_accuracy", _("Validation accuracy"), ".1%"),
            ("validation_loss", _("Validation loss"), ".2f"),
        )
        for column, (figure, title, number) in zip(st.columns(2), shown, strict=True):
            with column:
                lines = {name: (points, figure) for name, points in learned.items()}
                show_chart(curve_chart(lines, title, number))

    def _right(self, name: str) -> np.ndarray:
        return (self.answers[name]["label"] == self.answers[name]["predicted"]).to_numpy()
