"""A message as HTML, with the words that decided its class marked."""

from collections.abc import Sequence
from html import escape

from govtext_core.charts.palette import MAIN, WARNING
from govtext_core.models.contract import Span

_MOST_FOR, _MOST_AGAINST = 12, 5
_FAINTEST = 0.1  # of the strongest word's weight


def deciding(spans: Sequence[Span]) -> list[Span]:
    """Choose the few words of an explanation that are worth marking, in the order of the text."""
    floor = _FAINTEST * max((abs(span.weight) for span in spans), default=0)
    ranked = sorted(spans, key=lambda span: -span.weight)
    in_favour = [span for span in ranked[:_MOST_FOR] if span.weight > floor]
    return sorted(in_favour + [span for span in ranked[-_MOST_AGAINST:] if span.weight < -floor])


def highlighted(text: str, spans: Sequence[Span], title_length: int = 0) -> str:
    """Write a text from `joined` as HTML, with its deciding words marked and its title in bold."""
    marked = deciding(spans)
    strongest = max((abs(span.weight) for span in marked), default=1)

    def stretch(start: int, end: int) -> str:
        pieces = []
        for span in marked:
            if start <= span.start and span.end <= end:
                word = mark(text[span.start : span.end], span.weight / strongest)
                pieces += [escape(text[start : span.start]), word]
                start = span.end
        return "".join([*pieces, escape(text[start:end])])

    title = f"<b>{stretch(0, title_length)}</b><br>" if title_length else ""
    return title + stretch(title_length + bool(title_length), len(text))


def mark(word: str, strength: float) -> str:
    """Mark a word with a strength from -1 to 1. One against is also underlined, for colour-blind readers."""
    colour = f"{MAIN if strength > 0 else WARNING}{round(40 + 90 * abs(strength)):02x}"
    line = "" if strength > 0 else ";text-decoration:underline dotted"
    return f'<mark style="background:{colour};color:inherit;border-radius:3px{line}">{escape(word)}</mark>'
