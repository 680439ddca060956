"""Hide phone, ID and card numbers and e-mail addresses, keeping the text's length.

Saved models have learned from text that was masked so, and a change here would change their answers.
"""

import re

_GAPS = r" \t\u00a0\u3000\-–—－()（）"
_SPELLED = "零〇一幺二三四五六七八九"
_NUMBER = re.compile(
    rf"(?=[\d{_SPELLED}])(?:"
    rf"\d(?:[{_GAPS}]{{0,3}}\d){{6,}}[xXｘＸ]?"  # seven digits make the shortest phone number
    r"|\d{2,6}(?:[.．·]\d{2,8}){2,}[xXｘＸ]?"  # 138.0000.0000: with one point it would be an amount
    rf"|[{_SPELLED}]{{7,}})"
)
# Every match of _NUMBER begins like this, which is four times quicker to search for.
_LIKE_A_NUMBER = re.compile(rf"[0-9０-９{_SPELLED}][0-9０-９{_SPELLED}{_GAPS}.．·]{{6}}")
# A date has as many digits, and is let through. So is a span of years.
_DATE = re.compile(r"(?:19|20)\d\d(?:[-.]\d\d?[-.]\d\d?(?: \d\d?)?|[-–—](?:19|20)\d\d)")
_LETTER = "A-Za-z0-9À-ÖØ-öø-ÿＡ-Ｚａ-ｚ０-９"
_EMAIL = re.compile(
    rf"[{_LETTER}._%+\-．＿]{{1,64}}[@＠][{_LETTER}\-]{{1,63}}(?:[.．。][{_LETTER}\-]{{1,63}})+"
)


def mask(text: str, filler: str = "*") -> str:
    def hide(match: re.Match[str]) -> str:
        return match[0] if _DATE.fullmatch(match[0]) else filler * len(match[0])

    text = mask_emails(text, filler)
    return _NUMBER.sub(hide, text) if _LIKE_A_NUMBER.search(text) else text


def mask_emails(text: str, filler: str = "*") -> str:
    if "@" not in text and "＠" not in text:  # the search is slow, and few messages need it
        return text
    return _EMAIL.sub(lambda address: filler * len(address[0]), text)
