-- Format 2: enough about each import to take back what it alone brought.

-- 0 for an import that brought work on known records, and no record of its own.
ALTER TABLE searches ADD COLUMN is_source INTEGER NOT NULL DEFAULT 1;
-- An import that was taken back keeps its row while records that were worked on depend on it.
ALTER TABLE searches ADD COLUMN taken_back INTEGER NOT NULL DEFAULT 0;
-- The format under which a file was read. Format 1 read some rows otherwise, so their keys differ.
ALTER TABLE searches ADD COLUMN format INTEGER NOT NULL DEFAULT 2;
UPDATE searches SET format = 1, taken_back = source IN ('file', 'routed') AND note LIKE 'taken back,%';

-- An import's file gave a decision that another import had brought already.
CREATE TABLE shared_decisions (
    action INTEGER NOT NULL REFERENCES actions,
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    import INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
    with_reason INTEGER NOT NULL,
    PRIMARY KEY (record, action, import)
) STRICT, WITHOUT ROWID;

-- Who brought a field or a column that not all of a record's sources have.
CREATE TABLE brought_parts (
    record INTEGER NOT NULL REFERENCES records ON DELETE CASCADE,
    part TEXT NOT NULL,
    import INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
    value_digest INTEGER NOT NULL,
    PRIMARY KEY (record, part, import)
) STRICT, WITHOUT ROWID;
