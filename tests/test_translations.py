"""Every sentence in the source has its Chinese, and the catalogue has nothing else."""

import ast
import json
from collections import Counter
from string import Formatter

import pytest

from govtext_core.i18n import UserError, catalogue, language, language_of
from govtext_core.models.registry import model_settings
from govtext_core.paths import ASSETS, ROOT


def marked_sentences():
    sources = [ROOT / "app.py", *(ROOT / "pages").rglob("*.py"), *(ROOT / "govtext_core").rglob("*.py")]
    return {
        node.args[0].value
        for source in sources
        for node in ast.walk(ast.parse(source.read_bytes()))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", None) in ("_", "N_", "UserError")
        and isinstance(node.args[0], ast.Constant)
    }


def test_no_translation_is_missing():
    assert sorted(marked_sentences() - catalogue("zh").keys()) == []


def test_no_page_shows_words_that_are_not_marked():
    """A literal label or help text would stay English. Names such as Excel are the same in both."""
    showing = {"button", "caption", "checkbox", "error", "expander", "info", "markdown", "metric", "write"}
    showing |= {"multiselect", "pills", "popover", "radio", "selectbox", "slider", "success", "text_input"}
    showing |= {"toggle", "warning", "heading", "section", "switch", "pick", "download", "download_table"}
    literal = set()
    for source in (ROOT / "pages").rglob("*.py"):
        for call in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(call, ast.Call):
                name = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
                texts = [word.value for word in call.keywords if word.arg in ("label", "help", "placeholder")]
                texts += call.args[:1] if name in showing else []
                literal |= {text.value for text in texts if isinstance(text, ast.Constant)}
    assert literal <= {"", "—", "A", "B", "CSV", "Excel"}


def test_no_translation_is_left_over_or_given_twice():
    files = (ASSETS / "translations" / "zh").glob("*.json")
    keys = Counter(key for file in files for key in json.loads(file.read_bytes()))
    assert [key for key, count in keys.items() if count > 1] == []
    assert sorted(keys.keys() - marked_sentences()) == []


def test_translations_keep_their_placeholders():
    def placeholders(sentence):
        return {(name, spec) for _, name, spec, _ in Formatter().parse(sentence) if name}

    assert [key for key, text in catalogue("zh").items() if placeholders(key) != placeholders(text)] == []


def test_a_settings_refusal_has_no_english_in_chinese():
    with pytest.raises(UserError) as refusal:
        model_settings("linear", folds=99)
    token = language.set("zh")
    told = str(refusal.value)
    language.reset(token)
    assert told == "folds 不能是 99：最大为 20。"


def test_an_error_is_told_in_the_language_of_whoever_reads_it():
    error = UserError("The file has no column named {column}.", column="{x}")
    assert str(error) == "The file has no column named {x}."
    token = language.set(language_of("zh-TW"))
    assert str(error) == "文件中没有名为“{x}”的列。"
    language.reset(token)
