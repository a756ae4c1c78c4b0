-- Format 2: an LLM's drafts for the table of technologies.

-- Each request that was answered, so that it is not paid for again.
CREATE TABLE draft_requests (
    id INTEGER PRIMARY KEY,
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    -- NULL where the model was asked which technology the record is about.
    technology INTEGER REFERENCES technologies,
    reviewer TEXT NOT NULL,
    model TEXT NOT NULL,
    text_digest INTEGER NOT NULL,
    fields TEXT NOT NULL,
    at INTEGER NOT NULL
) STRICT;
CREATE INDEX draft_requests_record ON draft_requests (record);

CREATE TABLE drafts (
    id INTEGER PRIMARY KEY,
    -- What people call it by. It is random, so a typing slip names no other draft, and gaps tell a blind screener nothing.
    number INTEGER NOT NULL UNIQUE,
    request INTEGER NOT NULL REFERENCES draft_requests ON DELETE CASCADE,
    -- NULL for the name of a technology.
    field TEXT,
    text TEXT NOT NULL,
    quote TEXT NOT NULL
) STRICT;
CREATE INDEX drafts_request ON drafts (request);

CREATE TABLE draft_outcomes (
    id INTEGER PRIMARY KEY,
    action INTEGER NOT NULL REFERENCES actions,
    draft INTEGER NOT NULL REFERENCES drafts (number) ON DELETE CASCADE,
    -- NULL where it was rejected.
    accepted_for INTEGER REFERENCES technologies
) STRICT;
CREATE INDEX draft_outcomes_action ON draft_outcomes (action);
CREATE INDEX draft_outcomes_draft ON draft_outcomes (draft);
