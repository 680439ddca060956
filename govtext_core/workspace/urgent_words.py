"""A corpus's list of urgent words, which the models that learned from it carry too."""

from collections.abc import Iterable

from govtext_core.corpus.urgency import with_urgent_words
from govtext_core.routing.storage import save_urgent_words
from govtext_core.workspace.corpora import SavedCorpus, find_corpus
from govtext_core.workspace.runs import list_runs


def change_urgent_words(saved: SavedCorpus, seen: Iterable[str], wanted: Iterable[str]) -> None:
    """Apply one person's edit to the list that is stored now, so that a colleague's edits stay."""
    language = saved.open().language
    with saved.workspace.writing() as database:
        curation = with_urgent_words(find_corpus(saved.workspace, saved.id).curation, language, seen, wanted)
        saved.keep(database, curation=curation)
        for run in list_runs(saved.workspace):
            if run.corpus_id == saved.id:
                save_urgent_words(curation.urgent_words, run.model_folder)
