"""Follow-ups: messages that quote the number of an earlier one."""

import pandas as pd

# A shorter number is as likely to be a postcode, an amount or a row's place in the file.
_NUMBER = r"[A-Za-z]{0,8}[0-9][0-9A-Za-z-]{5,38}[0-9]"


def quotable(numbers: pd.Series) -> pd.Series:
    """Returns those of the messages' own numbers that could be recognised in a text."""
    return numbers[numbers.str.fullmatch(_NUMBER)]


def quoted_numbers(messages: pd.DataFrame) -> pd.Series:
    """Returns whatever looks like a number in each message as written, under the message's place from 0."""
    texts = (messages["title"].astype("str") + " " + messages["body"].astype("str")).reset_index(drop=True)
    return texts[texts.str.contains(_NUMBER)].str.findall(_NUMBER).explode().astype("str")
