"""The request with which a hotline's operator closes an order, as in 请交警核实处理.

It names a unit, so it says much, but only for as long as operators write it. It is therefore cut from the
text, with whatever follows it, and read apart. Only the Chinese form is known.
"""

import re
from collections.abc import Sequence

_ADVERBS = "尽快|及时|立即|予以|给予|进行|按"
_VERBS = "核实|核查|核处|查处|处理|处置|办理|答复|回复|解答|协调|跟进|阅处"
# It follows some text, and is no part of a word such as 申请 or 请问. A bare 请尽快处理 names nobody.
_REQUEST = re.compile(
    rf"(?<=.{{8}})(?<![申邀聘宴])请(?![问求教]|{_ADVERBS}|{_VERBS})"
    rf"(?P<addressee>[^,。.!?;:()\s请]{{2,25}}?)(?:{_ADVERBS})?(?:{_VERBS})"
)
_USUAL_SHARE = 0.25  # of orders; citizens who write for themselves seldom end so


def is_usual(bodies: Sequence[str]) -> bool:
    """Tells whether so many of these normalised bodies have a request that operators must write them."""
    return sum(map(bool, map(_find, bodies))) > _USUAL_SHARE * len(bodies)


def addressee(body: str) -> str:
    """Returns whom the request in a normalised body names, or "" if it has none."""
    return found["addressee"] if (found := _find(body)) else ""


def without_request(body: str) -> str:
    """Blanks a normalised body from its request on, keeping its length."""
    return body[: found.start()].ljust(len(body)) if (found := _find(body)) else body


def _find(body: str) -> re.Match[str] | None:
    start = body.find("请")  # many times quicker than the pattern
    return _REQUEST.search(body, start) if start >= 0 else None
