"""What the analyst chooses. It is stored as JSON with a job."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

Method = Literal["tda", "eda", "aeda"]
Share = Annotated[float, Field(ge=0, le=1)]
WordLists = dict[str, tuple[str, ...]]

RATES = {"TI": "insertion_rate", "TR": "replacement_rate", "RS": "swap_rate", "IP": "punctuation_rate"}
MOST_COPIES_TO_LEVEL = 100  # of one message, so that a class of one does not become thousands of it


class Augmentation(BaseModel, frozen=True):
    method: Method = "tda"
    # Of every message. None adds copies until the classes are level.
    copies: int | None = Field(default=None, ge=0)
    published: bool = False  # TDA as in its paper: TI extends every message, and RS swaps one pair of words

    # TDA's rates. EDA and AEDA are baselines, and keep their published ones.
    insertion_rate: Share = 0.1  # TI, of a message's topic terms that have a synonym
    replacement_rate: Share = 0.2  # TR, of the same
    swap_rate: Share = 0.5  # RS, of its words
    punctuation_rate: Share = 0.04  # IP, of the gaps between its words

    topics: int = Field(default=4, ge=1, le=50)  # for each class; a small class gets fewer
    relevance: Share = 0.4  # 1 ranks terms by how common they are in a topic, 0 by how peculiar to it

    struck_terms: WordLists = {}  # by class
    added_terms: WordLists = {}  # by class
    own_synonyms: WordLists = {}  # by the word that they may replace
    struck_synonyms: WordLists = {}  # likewise

    def renamed(self, names: dict[str, str]) -> "Augmentation":
        """Return these settings with the edited terms under their classes' new names, pooled where merged.

        A workspace keeps them under the names in the file, so undoing a merge gives each class its own back.
        """

        def pooled(lists: WordLists) -> WordLists:
            result: WordLists = {}
            for label, terms in lists.items():
                name = names.get(label, label)
                result[name] = tuple(dict.fromkeys((*result.get(name, ()), *terms)))
            return {name: terms for name, terms in result.items() if name}

        return self.model_copy(
            update={"struck_terms": pooled(self.struck_terms), "added_terms": pooled(self.added_terms)}
        )
