-- Format 2: all of a screener's work is one log, and each decision says how it was made.

-- A name in any letter case is one screener, spelt as it was first given.
CREATE TABLE screeners (folded TEXT PRIMARY KEY, name TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- Decisions, notes, tags, texts and rulings on duplicates each belong to an action, which is undone as a whole.
CREATE TABLE new_actions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    reviewer TEXT NOT NULL,
    origin TEXT NOT NULL,
    at INTEGER NOT NULL,
    -- NULL where it was not recorded.
    blind INTEGER,
    ranked_by TEXT,
    -- Format 1 kept the ranker and model that were set, which need not have been those in use.
    ranker_setting TEXT,
    newest_record INTEGER NOT NULL,
    on_headlines INTEGER NOT NULL,
    import INTEGER,
    -- The action that an undo or a redo is about.
    target INTEGER REFERENCES actions,
    undone_at INTEGER
) STRICT;
INSERT INTO new_actions
SELECT a.id, iif(a.undoes IS NULL, 'work', 'undo'), a.reviewer, a.origin, a.at,
       -- A set-aside in a blind project holds for its own screener alone.
       iif(a.origin = 'automation' AND (SELECT settings ->> 'blind' FROM project), 1, NULL),
       NULL, nullif(a.ranker, ''), a.newest_record, a.on_headlines, a.import, a.undoes,
       (SELECT at FROM actions WHERE undoes = a.id)
FROM actions a;
DROP TABLE actions;
ALTER TABLE new_actions RENAME TO actions;
CREATE INDEX actions_reviewer ON actions (reviewer, id);

ALTER TABLE notes ADD COLUMN action INTEGER REFERENCES actions;
CREATE INDEX notes_action ON notes (action) WHERE action IS NOT NULL;

-- The last line about a screener's tag on a record stands.
CREATE TABLE new_tags (
    id INTEGER PRIMARY KEY,
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    reviewer TEXT NOT NULL,
    tag TEXT NOT NULL,
    added INTEGER NOT NULL,
    import INTEGER,
    action INTEGER REFERENCES actions
) STRICT;
INSERT INTO new_tags SELECT rowid, record, reviewer, tag, 1, import, NULL FROM tags;
DROP TABLE tags;
ALTER TABLE new_tags RENAME TO tags;
CREATE INDEX tags_record ON tags (record);
CREATE INDEX tags_action ON tags (action) WHERE action IS NOT NULL;

ALTER TABLE duplicate_events ADD COLUMN action INTEGER REFERENCES actions;
ALTER TABLE duplicate_events ADD COLUMN import INTEGER;

-- A text that a screener supplied. `other` is the text that undo, or redo, puts in its place.
CREATE TABLE supplied_texts (
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    action INTEGER REFERENCES actions,
    other TEXT
) STRICT;
CREATE INDEX supplied_texts_record ON supplied_texts (record);
INSERT INTO supplied_texts SELECT record, NULL, NULL FROM texts WHERE has_body AND instr(detail, 'pasted in by') = 1;

ALTER TABLE rankings ADD COLUMN ranked_by TEXT;
