"""The baseline of every target: what a capable analyst writes in five lines of scikit-learn."""

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC


def recipe(language: str) -> Pipeline:
    analyzer, sizes = ("char", (1, 2)) if language == "zh" else ("char_wb", (2, 5))
    return make_pipeline(
        TfidfVectorizer(sublinear_tf=True, min_df=2, analyzer=analyzer, ngram_range=sizes), LinearSVC()
    )
