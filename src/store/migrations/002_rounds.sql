-- Format 2: rounds, updates and watched technologies.

-- `moment` is how far the project had come. It refers to no row, so that taking an import back leaves it alone.
CREATE TABLE rounds (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    closed_by TEXT NOT NULL,
    moment TEXT NOT NULL
) STRICT;

-- What a round froze when it was closed.
CREATE TABLE round_parts (
    round INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
    part TEXT NOT NULL,
    content TEXT NOT NULL,
    PRIMARY KEY (round, part)
) STRICT;

-- When each update began, and the run of searches that it made.
CREATE TABLE updates (id INTEGER PRIMARY KEY, run INTEGER NOT NULL, moment TEXT NOT NULL) STRICT;

CREATE TABLE watches (technology INTEGER PRIMARY KEY REFERENCES technologies) STRICT;

-- The queries that updates have sent for watched technologies. They end when the names change.
CREATE TABLE watch_queries (query TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
