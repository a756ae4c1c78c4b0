-- The keys under which each record stands in match_keys, so that they go when it changes or is removed.
CREATE TABLE record_keys (
    record INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE,
    keys TEXT NOT NULL
) STRICT;
CREATE TRIGGER record_keys_removed AFTER DELETE ON record_keys BEGIN
    DELETE FROM match_keys WHERE record = old.record AND key IN (SELECT value FROM json_each(old.keys));
END;

-- Records whose keys and searchable words are to be made again. Their matches stand.
CREATE TABLE reindexing (record INTEGER PRIMARY KEY REFERENCES records ON DELETE CASCADE) STRICT;

-- Format 1 kept the keys of removed records and of replaced texts, and had none for identifiers.
DELETE FROM match_keys;
INSERT INTO reindexing SELECT id FROM records;

-- Facts that a service replaced when it sent a record again. Other old facts stay in the older copies.
CREATE TABLE replaced_facts (
    id INTEGER PRIMARY KEY,
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    field TEXT NOT NULL,
    old TEXT NOT NULL,
    new TEXT NOT NULL,
    at INTEGER NOT NULL,
    -- The record's revision afterwards, and the newest record at the time.
    revision INTEGER NOT NULL,
    newest_record INTEGER NOT NULL
) STRICT;
CREATE INDEX replaced_facts_record ON replaced_facts (record);

-- Lists show each record's kind too.
DROP INDEX records_listing;
CREATE INDEX records_listing ON records (id, revision, has_abstract, has_page, kind, date, outlet, title);
