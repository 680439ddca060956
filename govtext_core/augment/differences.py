"""How a finished copy differs from its source."""

from difflib import SequenceMatcher

from govtext_core.augment.drafts import Change, Piece
from govtext_core.text.segmenting import Segmenter

_CHANGES: dict[str, Change] = {"equal": "kept", "insert": "inserted", "replace": "replaced"}


def differences(source: str, copy: str, segmenter: Segmenter) -> list[Piece]:
    """A copy keeps no record of its changes, so a swap shows as words that were replaced."""
    old, new = segmenter.pieces(source), segmenter.pieces(copy)
    pieces = []
    for tag, *edges in SequenceMatcher(None, old, new).get_opcodes():
        was, text = "".join(old[edges[0] : edges[1]]), "".join(new[edges[2] : edges[3]])
        pieces.append(Piece(text, _CHANGES[tag], was) if text else Piece(was, "deleted"))
    return pieces
