-- Times are whole seconds since 1970, UTC. A migration is never edited once it is released.

CREATE TABLE project (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    settings TEXT NOT NULL
) STRICT;
INSERT INTO project VALUES (1, '{}');

-- Rising numbers that tell an open session what another one has changed.
CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE records (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source_key TEXT NOT NULL UNIQUE,
    revision INTEGER NOT NULL UNIQUE,
    added INTEGER NOT NULL,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    outlet TEXT NOT NULL,
    date TEXT,
    url TEXT NOT NULL,
    link TEXT NOT NULL,
    doi TEXT NOT NULL,
    has_abstract INTEGER NOT NULL,
    has_page INTEGER NOT NULL,
    abstract TEXT NOT NULL,
    details TEXT NOT NULL
) STRICT;
-- Covers lists and counts, so that they never read the abstracts.
CREATE INDEX records_listing ON records (id, revision, has_abstract, has_page, date, outlet, title);

CREATE TABLE texts (
    record INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
    status TEXT NOT NULL,
    has_body INTEGER NOT NULL,
    detail TEXT NOT NULL,
    canonical_url TEXT NOT NULL,
    body TEXT NOT NULL
) STRICT;
CREATE INDEX texts_listing ON texts (record, status, has_body);

CREATE VIRTUAL TABLE record_words USING fts5(
    text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
);

-- What Google's scarce article pages gave, until it is exchanged for an address.
CREATE TABLE signatures (
    record INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
    issued INTEGER NOT NULL,
    value TEXT NOT NULL
) STRICT;

CREATE TABLE pauses (service TEXT PRIMARY KEY, until INTEGER NOT NULL, refusals INTEGER NOT NULL) STRICT;

-- One row for each query, edition and run, and for each imported file.
CREATE TABLE searches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL,
    source TEXT NOT NULL,
    query TEXT NOT NULL,
    sent TEXT NOT NULL DEFAULT '',
    edition TEXT NOT NULL,
    first_day TEXT,
    last_day TEXT,
    max INTEGER NOT NULL,
    searched_at INTEGER NOT NULL,
    results INTEGER NOT NULL DEFAULT 0,
    retrieved INTEGER NOT NULL DEFAULT 0,
    new_unique INTEGER NOT NULL DEFAULT 0,
    outcome TEXT,
    note TEXT NOT NULL DEFAULT '',
    -- Where a paged search goes on.
    cursor TEXT
) STRICT;

CREATE TABLE hits (
    search INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    -- Only for an imported row that says which query once found it.
    query TEXT NOT NULL,
    position INTEGER,
    PRIMARY KEY (record, search, query)
) STRICT, WITHOUT ROWID;

-- Records that share a key are compared. A stale key only costs a comparison.
CREATE TABLE match_keys (key INTEGER NOT NULL, record INTEGER NOT NULL, PRIMARY KEY (key, record)) STRICT, WITHOUT ROWID;

-- What the rules say now. A person's word is in duplicate_events, and outranks this.
CREATE TABLE matches (
    older INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    newer INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    rule TEXT NOT NULL,
    PRIMARY KEY (older, newer)
) STRICT, WITHOUT ROWID;
CREATE INDEX matches_newer ON matches (newer);

CREATE TABLE duplicate_events (
    id INTEGER PRIMARY KEY,
    older INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    newer INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    linked INTEGER NOT NULL,
    actor TEXT NOT NULL,
    at INTEGER NOT NULL
) STRICT;
CREATE INDEX duplicate_events_older ON duplicate_events (older);
CREATE INDEX duplicate_events_newer ON duplicate_events (newer);

-- The log of screening. Undo appends an action that names the one it cancels.
CREATE TABLE actions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    reviewer TEXT NOT NULL,
    origin TEXT NOT NULL,
    at INTEGER NOT NULL,
    ranker TEXT NOT NULL,
    newest_record INTEGER NOT NULL,
    on_headlines INTEGER NOT NULL,
    import INTEGER,
    undoes INTEGER UNIQUE REFERENCES actions
) STRICT;

CREATE TABLE decisions (
    action INTEGER NOT NULL REFERENCES actions,
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    verdict TEXT,
    reason TEXT NOT NULL,
    PRIMARY KEY (action, record)
) STRICT, WITHOUT ROWID;
CREATE INDEX decisions_record ON decisions (record);

-- A screener's last note on a record stands; the earlier ones are kept.
CREATE TABLE notes (
    id INTEGER PRIMARY KEY,
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    reviewer TEXT NOT NULL,
    text TEXT NOT NULL,
    at INTEGER NOT NULL,
    import INTEGER
) STRICT;
CREATE INDEX notes_record ON notes (record);

CREATE TABLE tags (
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    reviewer TEXT NOT NULL,
    tag TEXT NOT NULL,
    import INTEGER,
    UNIQUE (record, reviewer, tag)
) STRICT;

-- Where each screener left off.
CREATE TABLE places (reviewer TEXT PRIMARY KEY, record INTEGER, focus_tag TEXT) STRICT;
CREATE TABLE rankings (
    reviewer TEXT PRIMARY KEY,
    stamp TEXT NOT NULL,
    on_headlines INTEGER NOT NULL,
    scored BLOB NOT NULL
) STRICT;

-- Claims and leases hold only while their process lives.
CREATE TABLE claims (record INTEGER PRIMARY KEY, reviewer TEXT NOT NULL, process TEXT NOT NULL) STRICT;
CREATE TABLE leases (stage TEXT PRIMARY KEY, process TEXT NOT NULL) STRICT;

CREATE TABLE embeddings (
    id INTEGER PRIMARY KEY,
    model TEXT NOT NULL,
    text_digest INTEGER NOT NULL,
    vector BLOB NOT NULL,
    UNIQUE (model, text_digest)
) STRICT;

CREATE TABLE voters (id INTEGER PRIMARY KEY, model TEXT NOT NULL, instructions TEXT NOT NULL, UNIQUE (model, instructions)) STRICT;
CREATE TABLE votes (
    voter INTEGER NOT NULL REFERENCES voters,
    text_digest INTEGER NOT NULL,
    answer TEXT NOT NULL,
    quote TEXT NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (voter, text_digest)
) STRICT, WITHOUT ROWID;

CREATE TABLE recommendations (
    record INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
    score REAL NOT NULL,
    properties TEXT NOT NULL
) STRICT;

-- The review's includes as routing needs them. It can be rebuilt.
CREATE TABLE profile (id INTEGER PRIMARY KEY CHECK (id = 1), stamp TEXT NOT NULL, data BLOB NOT NULL) STRICT;
