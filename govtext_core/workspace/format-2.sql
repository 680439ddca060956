-- From format 1 to format 2.

-- It rises whenever stored rows change or go. Adding rows leaves it alone.
ALTER TABLE corpora ADD COLUMN revision INTEGER NOT NULL DEFAULT 0;

-- A deleted model loses its folder, but keeps its row while a promotion or a routing names it.
ALTER TABLE runs ADD COLUMN deleted INTEGER NOT NULL DEFAULT 0;

-- Each export or typed message that was added to a corpus, with what it takes to undo that.
CREATE TABLE additions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    corpus_id TEXT NOT NULL REFERENCES corpora ON DELETE CASCADE,
    token TEXT NOT NULL,  -- names one press of a button, which is carried out once
    name TEXT NOT NULL,  -- the file's, or '' for a typed message
    who TEXT NOT NULL,
    at REAL NOT NULL,
    start INTEGER NOT NULL,  -- its rows are those from start to just before stop
    stop INTEGER NOT NULL,
    effects TEXT NOT NULL,  -- JSON: the decisions, columns and cells that it brought
    cells TEXT,  -- JSON: a typed message, until table.parquet is next written
    UNIQUE (corpus_id, token)
);

-- JSON: the answer for a batch of one message, which then has no file.
ALTER TABLE routings ADD COLUMN answer TEXT;

-- Undoing an addition takes its messages out, and the entries about them go too.
DROP TRIGGER decisions_go_only_with_their_corpus;
CREATE TRIGGER decisions_go_only_with_their_message BEFORE DELETE ON decisions
WHEN EXISTS (SELECT 1 FROM corpora WHERE id = OLD.corpus_id AND OLD.row < rows)
BEGIN SELECT RAISE(ABORT, 'the log of decisions is append-only'); END;

-- What people have done to the groups on Hot spots. An edit names messages by row, so it outlives a regrouping.
CREATE TABLE group_edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    corpus_id TEXT NOT NULL REFERENCES corpora ON DELETE CASCADE,
    edit TEXT NOT NULL,  -- JSON
    who TEXT NOT NULL,
    at REAL NOT NULL
);
