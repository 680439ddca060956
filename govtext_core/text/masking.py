"""Hide phone, ID and card numbers and e-mail addresses, keeping the text's length."""

import re

# Seven digits make the shortest phone number. A date has as many, and is let through.
_NUMBER = re.compile(r"\d(?:[ \-–－()（）]{0,2}\d){6,}[xX]?")
_DATE = re.compile(r"(?:19|20)\d\d-(?:\d\d?-\d\d?(?: \d\d?)?|(?:19|20)\d\d)")
_EMAIL = re.compile(r"[A-Za-z0-9._%+\-]{1,64}@[A-Za-z0-9\-]{1,63}(?:\.[A-Za-z0-9\-]{1,63})+")


def mask(text: str, filler: str = "*") -> str:
    def hide(match: re.Match[str]) -> str:
        return match[0] if _DATE.fullmatch(match[0]) else filler * len(match[0])

    if "@" in text:  # the search is slow, and few messages need it
        text = _EMAIL.sub(hide, text)
    return _NUMBER.sub(hide, text)
