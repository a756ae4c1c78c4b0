-- Null for a plain yes or no.
ALTER TABLE votes ADD COLUMN grade REAL CHECK (grade BETWEEN 0 AND 9);

-- Texts that a filter refused, or whose answer was cut off. They are asked about after all others.
CREATE TABLE unanswered (
    voter INTEGER NOT NULL REFERENCES voters,
    text_digest INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (voter, text_digest)
) STRICT, WITHOUT ROWID;
