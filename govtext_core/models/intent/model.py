"""One binary classifier an intent, over the 37 features and, if wanted, the text itself."""

from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import Field
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file
from scipy.special import log_expit, logit

from govtext_core.i18n import N_
from govtext_core.models.contract import HeldOut, Model, Settings, damaged, softmax
from govtext_core.models.intent import findings, storing, text_scores
from govtext_core.models.intent.features import FEATURES, Style
from govtext_core.models.intent.selection import Rules, Trials, select
from govtext_core.models.linear.model import Linear, LinearSettings
from govtext_core.progress import Progress

_FILE = "intent.safetensors"
_BATCH = 500
_SURE_PLACES = 30  # in the sample, for each intent
_MOST_CONTESTS = 160  # intents times splits
_FARTHEST = 6  # standard deviations: one huge message must not overrule everything else


class IntentSettings(Settings, frozen=True):
    paper: ClassVar[dict[str, Any]] = {"text": False, "tolerance": 0.0, "balance": 1.0}

    text: bool = Field(True, title=N_("Read the text itself, beside the 37 features"))
    three_splits: bool = Field(False, title=N_("Judge by the mean of three random 75/25 splits"))
    tolerance: float = Field(
        2.0, ge=0, le=10, title=N_("Gap in g-mean that counts as a tie (standard errors)")
    )
    balance: float = Field(0.25, ge=0, le=1, title=N_("Favour for small intents (1 weighs all equally)"))
    sample: int = Field(20_000, ge=100, le=200_000, title=N_("Most messages to tag for training"))


class Intent(Model[IntentSettings]):
    settings_class = IntentSettings
    text_scores_: text_scores.TextScores | None = None

    def _fit(
        self, train: pd.DataFrame, validation: pd.DataFrame, unlabelled: pd.DataFrame, progress: Progress
    ) -> HeldOut:
        messages = pd.concat([train, validation])
        sample, features = self._tagged_sample(messages, progress.part(0, 0.15))
        targets, intents = self.targets(sample), len(self.classes_)
        sizes = np.bincount(targets, minlength=intents)
        self.priors_ = sizes.clip(0.5) / sizes.clip(0.5).sum()
        logs = pd.DataFrame(np.log1p(features))
        self.means_, self.spreads_ = logs.mean().to_numpy(), logs.std().fillna(0).to_numpy().round(9)
        style, text = self._standardised(features), None
        if self.settings.text:
            self.text_scores_, text = text_scores.TextScores.learn(
                self._linear(), messages, sample, progress.part(0.15, 0.4)
            )

        rules = Rules(self.settings.text, self.settings.tolerance, self.seed)
        affordable = min(4, max(1, _MOST_CONTESTS // max(1, int(np.sum(sizes >= rules.fewest)))))
        three = self.settings.three_splits
        trials = Trials.draw(
            targets, sample["group"].to_numpy(), 3 if three else affordable, three, self.seed
        )
        outcomes, influences, choosing = [], [], progress.part(0.4 if self.settings.text else 0.15, 1)
        for intent in range(intents):
            step = choosing.part(intent / intents, (intent + 1) / intents)
            step = step.within(0.6 * progress.seconds_left / (intents - intent))  # the rest is for refitting
            inputs, wanted = self._inputs(style, text, intent), targets == intent
            outcomes.append(select(inputs, wanted, trials, rules, step))
            influences.append(findings.influence(outcomes[-1].classifier, inputs, wanted, self.seed))
        self.classifiers_ = [outcome.classifier for outcome in outcomes]

        table = pd.DataFrame(features, columns=list(FEATURES.values())).loc[:, self.spreads_ > 0]
        names = [*table.columns, *[findings.TEXT] * self.settings.text]
        influence = pd.DataFrame(np.array(influences)[:, 1:], self.classes_, names)
        self.findings_ = {
            N_("Each intent against the rest"): findings.results(self.classes_, outcomes, targets, trials),
            N_("Features that matter"): findings.overall_influence(influence),
            N_("Features that matter, by intent"): findings.influence_by_intent(
                influence, table, sample["label"].to_numpy()
            ),
            N_("The g-mean of every algorithm tried"): findings.contest(self.classes_, outcomes),
        }
        rows, first = np.unique(trials.rows, return_index=True)  # random splits overlap
        log_odds = np.stack([outcome.held_out[first] for outcome in outcomes], axis=1)
        return HeldOut(self._probabilities(log_odds), targets[rows], sample.index[rows])

    def _tagged_sample(self, messages: pd.DataFrame, progress: Progress) -> tuple[pd.DataFrame, np.ndarray]:
        """Copies are left out: augmenting keeps a message's subject, and spoils its style."""
        shuffled = messages[~messages["is_copy"]].sample(frac=1, random_state=self.seed)
        is_sure = shuffled.groupby("label").cumcount().to_numpy() < _SURE_PLACES
        sample = shuffled.iloc[
            np.argsort(~is_sure, kind="stable")[: max(self.settings.sample, is_sure.sum())]
        ]
        progress, batches = progress.within(progress.seconds_left / 4), []
        for start in range(0, len(sample), _BATCH):
            if start >= is_sure.sum() and progress.seconds_left < 0:
                break
            progress(N_("Tagging parts of speech"), start / len(sample))
            batches.append(Style.of(sample.iloc[start : start + _BATCH], self.preparation).features)
        features = np.vstack(batches)
        return sample.iloc[: len(features)], features

    def _linear(self) -> Linear:
        return Linear(LinearSettings(), self.preparation, self.seed)

    def _standardised(self, features: np.ndarray) -> np.ndarray:
        """Returns the features that varied in training. A number that the file lacks is taken to be usual."""
        varies = self.spreads_ > 0
        scaled = (np.log1p(features[:, varies]) - self.means_[varies]) / self.spreads_[varies]
        return np.nan_to_num(scaled).clip(-_FARTHEST, _FARTHEST)

    def _inputs(self, style: np.ndarray, text: np.ndarray | None, intent: int) -> np.ndarray:
        """A column of noughts comes first, so that there is an input even if no feature varies."""
        verdict = [] if text is None else [text[:, intent] - logit(self.priors_[intent])]
        return np.column_stack([np.zeros(len(style)), style, *verdict])

    def _probabilities(self, log_odds: np.ndarray) -> np.ndarray:
        chances = log_expit(log_odds + logit(self.priors_))
        return softmax(chances - self.settings.balance * np.log(self.priors_))

    def _judge(self, style: np.ndarray, text: np.ndarray | None) -> np.ndarray:
        log_odds = [judge(self._inputs(style, text, at)) for at, judge in enumerate(self.classifiers_)]
        return self._probabilities(np.stack(log_odds, axis=1))

    def _style(self, messages: pd.DataFrame) -> np.ndarray:
        batches = [messages.iloc[start : start + _BATCH] for start in range(0, max(len(messages), 1), _BATCH)]
        return self._standardised(np.vstack([Style.of(rows, self.preparation).features for rows in batches]))

    def _text(self, messages: pd.DataFrame) -> np.ndarray | None:
        return self.text_scores_.log_odds(messages) if self.text_scores_ else None

    def _predict_proba(self, messages: pd.DataFrame) -> np.ndarray:
        return self._judge(self._style(messages), self._text(messages))

    def embed(self, messages: pd.DataFrame) -> np.ndarray:
        style = self._inputs(self._style(messages), None, 0)
        if self.text_scores_ is None:
            return style
        return np.hstack([self.text_scores_.linear.embed(messages), style / (2 * np.sqrt(style.shape[1]))])

    def character_weights(self, messages: pd.DataFrame, classes: np.ndarray) -> list[np.ndarray]:
        batches = (slice(start, start + 4 * _BATCH) for start in range(0, len(messages), 4 * _BATCH))
        return [
            weights for at in batches for weights in self._character_weights(messages.iloc[at], classes[at])
        ]

    def _character_weights(self, messages: pd.DataFrame, predicted: np.ndarray) -> list[np.ndarray]:
        """The words of a kind share what the given intent's log-odds lose without them."""
        marked, text = Style.of(messages, self.preparation), self._text(messages)
        style = self._standardised(marked.features)
        reduced, owners, variants = marked.without_each_kind()
        weights = [np.zeros(len(original)) for original in messages["original"].tolist()]
        losses = np.zeros(len(owners))
        for intent in np.unique(predicted).tolist():
            classifier, inputs = self.classifiers_[intent], self._inputs(style, text, intent)
            rows, at = np.flatnonzero(predicted == intent), predicted[owners] == intent
            without = inputs[owners[at]]
            without[:, 1 : 1 + style.shape[1]] = self._standardised(reduced[at])
            losses[at] = classifier(inputs[rows])[np.searchsorted(rows, owners[at])] - classifier(without)
            if self.text_scores_:
                # The text counts as far as the verdict would change if its score were the opposite.
                reach = np.outer(np.abs(inputs[rows, -1]).clip(1), np.eye(inputs.shape[1])[-1])
                middle = inputs[rows] * (reach == 0)
                slopes = (classifier(middle + reach) - classifier(middle - reach)) / (2 * reach[:, -1])
                contributions = self.text_scores_.character_weights(messages.iloc[rows], intent)
                for row, slope, contribution in zip(rows, slopes, contributions, strict=True):
                    weights[row] += slope * contribution
        rows, starts, ends, _ = marked.marks
        shares = (losses / np.bincount(variants, minlength=len(losses)))[variants] / (ends - starts)
        for row, start, end, share in zip(
            *(part.tolist() for part in (rows, starts, ends, shares)), strict=True
        ):
            weights[row][start:end] += share
        return weights

    def save(self, folder: Path) -> None:
        arrays = {"priors": self.priors_, "means": self.means_, "spreads": self.spreads_}
        if self.text_scores_:
            self.text_scores_.linear.save(folder)
            arrays["text line"] = self.text_scores_.line
        arrays |= storing.as_arrays(self.classifiers_)
        save_file({name: np.ascontiguousarray(array) for name, array in arrays.items()}, folder / _FILE)

    def load(self, folder: Path) -> None:
        try:
            arrays = load_file(folder / _FILE)
            self.priors_, self.means_, self.spreads_ = arrays["priors"], arrays["means"], arrays["spreads"]
            self.classifiers_ = storing.from_arrays(arrays, len(self.classes_))
            if self.settings.text:
                self.text_scores_ = text_scores.TextScores(self._linear(), arrays["text line"])
                self.text_scores_.linear.classes_ = self.classes_
                self.text_scores_.linear.load(folder)
        except (KeyError, FileNotFoundError, SafetensorError):
            raise damaged(_FILE) from None

    @classmethod
    def seconds(cls, settings: IntentSettings, messages: int, characters: float, on_gpu: bool) -> float:
        """Assumes a handful of intents."""
        tagged = min(messages, settings.sample)
        text = Linear.seconds(LinearSettings(), messages, characters, False)
        return 5 + min(tagged, 5000) / 300 + tagged * characters / 5e5 + text * settings.text
