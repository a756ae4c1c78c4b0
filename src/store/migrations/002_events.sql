-- Format 2: news is grouped by event.

-- What the rules say now. Records with one label report one event. It can be rebuilt.
CREATE TABLE event_members (
    record INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
    label INTEGER NOT NULL
) STRICT;

-- What the rules knew of each news record when they last grouped it. It can be rebuilt.
CREATE TABLE event_profiles (
    record INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
    data BLOB NOT NULL
) STRICT;

-- A person's word, which outranks the rules. With no `other`, the record is taken out of its event.
CREATE TABLE event_edits (
    id INTEGER PRIMARY KEY,
    action INTEGER NOT NULL REFERENCES actions,
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    other INTEGER REFERENCES records ON DELETE CASCADE
) STRICT;
CREATE INDEX event_edits_action ON event_edits (action);

-- The record was decided from its headline, along with another report of its event.
ALTER TABLE decisions ADD COLUMN with_event INTEGER NOT NULL DEFAULT 0;
