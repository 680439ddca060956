"""The words of a message that a web form or an editor stored as HTML."""

import html
import re
from html.entities import html5

_BLOCKS = (
    "address|article|blockquote|body|br|caption|center|dd|div|dl|dt|figcaption|figure|footer|h[1-6]|head|"
    "header|hr|html|li|ol|p|pre|section|table|tbody|td|tfoot|th|thead|tr|ul"
)
_INLINE = (
    "a|abbr|audio|b|big|button|cite|code|col|colgroup|del|em|embed|font|i|iframe|img|input|ins|label|link|"
    "mark|meta|nobr|s|small|source|span|strike|strong|sub|sup|title|tt|u|video|wbr|"
    "(?:o|v|w|st1):[a-z]+"  # what text pasted from Word brings along
)
# Only known names, and attributes that begin with name=, so "a<b and c>d" and <城乡规划法> are no tags.
_REST_OF_TAG = r"""(?:\s+[a-z][-\w:]*+\s*=(?:"[^"<]*"|[^<>])*+)?\s*/?>"""
_BREAKS = re.compile(rf"(?:</?(?:{_BLOCKS}){_REST_OF_TAG}\s*)+", re.IGNORECASE)
_UNSEEN = re.compile(
    rf"</?(?:{_INLINE}){_REST_OF_TAG}|<[!?](?:doctype|xml|\[if |\[endif)[^<>]*>"
    r"|<!--(?:(?!<!--).)*?-->|<(script|style)\b[^<>]*>(?:(?!<\1).)*?</\1>",
    re.IGNORECASE | re.DOTALL,
)
# `html.unescape` also takes names without a semicolon, and would spoil a link that holds "&copy=1".
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|([a-zA-Z][a-zA-Z0-9]{1,31}));|&nbsp")
_MOST_ESCAPINGS = 3  # each system that a message passes through may escape it once more


def without_html(text: str) -> str:
    """Remove tags and decode entities. A paragraph ends in a line break; plain text stays as it is."""
    for _ in range(_MOST_ESCAPINGS):
        if "<" not in text and "&" not in text:
            break
        plain = _ENTITY.sub(_decoded, _BREAKS.sub("\n", _UNSEEN.sub("", text)))
        if plain == text:
            break
        text = plain.strip()
    return text


def _decoded(entity: re.Match[str]) -> str:
    if entity[1] and f"{entity[1]};" not in html5:
        return entity[0]
    return html.unescape(entity[0]).replace("\xa0", " ")
