-- Format 2: technologies.

CREATE TABLE technologies (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    first_name TEXT NOT NULL,
    -- Tells a row of an exported sheet from another project's row with the same id.
    token INTEGER NOT NULL DEFAULT (random())
) STRICT;

-- The log that the table of technologies is worked out from. `record` repeats the one that the edit names.
CREATE TABLE technology_edits (
    id INTEGER PRIMARY KEY,
    action INTEGER NOT NULL REFERENCES actions,
    technology INTEGER NOT NULL REFERENCES technologies,
    record INTEGER REFERENCES records,
    edit TEXT NOT NULL
) STRICT;
CREATE INDEX technology_edits_action ON technology_edits (action);
CREATE INDEX technology_edits_record ON technology_edits (record);
CREATE INDEX technology_edits_technology ON technology_edits (technology);
