CREATE TABLE accounts (
    -- Never used again, so that a request in flight cannot reach a later account.
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    password_hash TEXT NOT NULL,
    -- Counts the changes to its games.
    revision INTEGER NOT NULL DEFAULT 0,
    bytes INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    token_hash BLOB NOT NULL UNIQUE,
    created INTEGER NOT NULL DEFAULT (unixepoch())
) STRICT;
CREATE INDEX sessions_by_account ON sessions (account);

-- A deleted game keeps its row, with no PGN, so that other devices learn of the deletion.
CREATE TABLE games (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    id TEXT NOT NULL,
    revision INTEGER NOT NULL,
    pgn TEXT,
    review TEXT,
    PRIMARY KEY (account, id)
) STRICT;
CREATE UNIQUE INDEX games_by_revision ON games (account, revision);
