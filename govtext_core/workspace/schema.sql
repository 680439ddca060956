-- Format 1. A row is committed only once its folder is whole; Workspace.sweep removes folders with no row.

CREATE TABLE corpora (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    created REAL NOT NULL,
    rows INTEGER NOT NULL,
    roles TEXT NOT NULL,
    curation TEXT NOT NULL,
    augmentation TEXT NOT NULL,
    invented INTEGER NOT NULL  -- a built-in sample
);

-- A run without a corpus is a model that was brought in, or that outlived its corpus.
CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    corpus_id TEXT REFERENCES corpora ON DELETE SET NULL,
    name TEXT NOT NULL,
    created REAL NOT NULL,
    record TEXT NOT NULL
);

CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    corpus_id TEXT REFERENCES corpora ON DELETE CASCADE,
    kind TEXT NOT NULL,
    task TEXT NOT NULL,
    lane TEXT NOT NULL,
    state TEXT NOT NULL,
    started REAL,
    stage TEXT NOT NULL DEFAULT '',
    fraction REAL NOT NULL DEFAULT 0,
    curves TEXT NOT NULL DEFAULT '[]',
    outcome TEXT  -- JSON: what the task returned, or the sentence and values of its error
);
