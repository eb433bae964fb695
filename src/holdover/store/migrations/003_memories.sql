-- `at` is when it was last said, and `updated` when the row last changed. `by` is 'user', 'agent'
-- or 'holdover'; `author` names a colleague, and is '' for this user. `files` maps each path to a
-- stamp of its content at the time. A purged memory keeps its id and `fingerprint`, a hash of its
-- wording, and no text. A `pinned` one never expires. A `tentative` one is a rule that the user
-- gave in one session only, without saying that it should last.
CREATE TABLE memories (
    id TEXT PRIMARY KEY,
    version TEXT NOT NULL,
    state TEXT NOT NULL,
    type TEXT NOT NULL,
    by TEXT NOT NULL,
    author TEXT NOT NULL,
    project TEXT NOT NULL,
    session TEXT NOT NULL,
    source TEXT NOT NULL,
    supersedes TEXT NOT NULL,
    superseded_by TEXT NOT NULL,
    shared INTEGER NOT NULL,
    pinned INTEGER NOT NULL,
    tentative INTEGER NOT NULL DEFAULT 0,
    at REAL NOT NULL,
    updated REAL NOT NULL,
    used REAL NOT NULL DEFAULT 0,
    utility REAL NOT NULL DEFAULT 0,
    fingerprint TEXT NOT NULL,
    verification TEXT NOT NULL,
    files TEXT NOT NULL,
    tags TEXT NOT NULL,
    context TEXT NOT NULL,
    content TEXT NOT NULL
);
CREATE INDEX memories_by_fingerprint ON memories (fingerprint);
CREATE INDEX memories_by_session ON memories (session);
CREATE INDEX memories_by_worth ON memories (type, by, utility, at) WHERE state = 'live';
CREATE INDEX memories_by_time ON memories (type, by, at) WHERE state = 'live';

-- Every state that a memory has been in. `parent` is the version that this one replaced, which
-- tells a later edit from a concurrent one without trusting any clock.
CREATE TABLE memory_versions (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    memory TEXT NOT NULL REFERENCES memories,
    parent TEXT NOT NULL,
    change TEXT NOT NULL,
    by TEXT NOT NULL,
    at REAL NOT NULL,
    snapshot TEXT NOT NULL
);
CREATE INDEX memory_versions_by_memory ON memory_versions (memory, seq);

-- Each time that a memory was said, in whatever words. `session` is '' outside any session.
CREATE TABLE memory_occurrences (
    memory TEXT NOT NULL REFERENCES memories,
    session TEXT NOT NULL,
    event TEXT NOT NULL,
    by_user INTEGER NOT NULL,
    at REAL NOT NULL,
    wording TEXT NOT NULL,
    PRIMARY KEY (memory, session, event, by_user)
) WITHOUT ROWID;
CREATE INDEX memory_occurrences_by_session ON memory_occurrences (session);

-- How far each thread has been searched for lessons: its `updated` at the time.
CREATE TABLE studied_threads (
    thread INTEGER PRIMARY KEY REFERENCES threads ON DELETE CASCADE,
    updated REAL NOT NULL
);

CREATE INDEX events_with_output ON events (at)
WHERE output != '' AND action NOT IN ('outward', 'delegate');
