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

-- People's labels for messages. An entry gives a label, or else undoes an earlier entry.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    corpus_id TEXT NOT NULL REFERENCES corpora ON DELETE CASCADE,
    label_column TEXT NOT NULL,
    row INTEGER NOT NULL,
    label TEXT,
    undoes INTEGER UNIQUE,
    who TEXT NOT NULL,
    at REAL NOT NULL,
    reason TEXT NOT NULL DEFAULT '',
    suggested TEXT,
    confidence REAL,
    run_id TEXT,  -- stays when that model is deleted
    CHECK ((label IS NULL) != (undoes IS NULL))
);
CREATE INDEX decisions_by_row ON decisions (corpus_id, label_column, row);
CREATE INDEX decisions_in_order ON decisions (corpus_id, label_column, id);

CREATE TRIGGER decisions_never_change BEFORE UPDATE ON decisions
BEGIN SELECT RAISE(ABORT, 'the log of decisions is append-only'); END;
CREATE TRIGGER decisions_are_never_replaced BEFORE INSERT ON decisions
WHEN EXISTS (SELECT 1 FROM decisions WHERE id = NEW.id OR undoes = NEW.undoes)
BEGIN SELECT RAISE(ABORT, 'the log of decisions is append-only'); END;
CREATE TRIGGER decisions_go_only_with_their_corpus BEFORE DELETE ON decisions
WHEN EXISTS (SELECT 1 FROM corpora WHERE id = OLD.corpus_id)
BEGIN SELECT RAISE(ABORT, 'the log of decisions is append-only'); END;

-- Of these, the latest for a row is the one that stands.
CREATE VIEW decisions_not_undone AS SELECT * FROM decisions
WHERE label IS NOT NULL AND NOT EXISTS (SELECT 1 FROM decisions AS later WHERE later.undoes = decisions.id);

-- Label columns that were begun at the desk, with the classes that are offered before any is used.
CREATE TABLE label_columns (
    corpus_id TEXT NOT NULL REFERENCES corpora ON DELETE CASCADE,
    name TEXT NOT NULL,
    classes TEXT NOT NULL,
    PRIMARY KEY (corpus_id, name)
);

-- What a model said of some rows when they reached the desk, in routed/ID.parquet under the corpus's folder.
CREATE TABLE routings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    corpus_id TEXT NOT NULL REFERENCES corpora ON DELETE CASCADE,
    label_column TEXT NOT NULL,
    run_id TEXT NOT NULL,
    name TEXT NOT NULL,
    at REAL NOT NULL
);

-- The latest for a corpus's label column names its model in service.
CREATE TABLE promotions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    corpus_id TEXT NOT NULL REFERENCES corpora ON DELETE CASCADE,
    label_column TEXT NOT NULL,
    run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    who TEXT NOT NULL,
    at REAL NOT NULL
);
