-- A thread is one conversation: a session, or one subagent of a session.
CREATE TABLE threads (
    id INTEGER PRIMARY KEY,
    session TEXT NOT NULL,
    agent TEXT NOT NULL,
    host TEXT NOT NULL,
    transcript TEXT NOT NULL DEFAULT '',
    cursor TEXT NOT NULL DEFAULT '{}',
    root TEXT NOT NULL DEFAULT '',
    branch TEXT NOT NULL DEFAULT '',
    process TEXT NOT NULL DEFAULT '',
    started REAL NOT NULL,
    updated REAL NOT NULL,
    ended REAL,
    end_reason TEXT NOT NULL DEFAULT '',
    position INTEGER NOT NULL DEFAULT 0,
    context_window INTEGER NOT NULL DEFAULT 0,
    window_start INTEGER NOT NULL DEFAULT 0,
    owed TEXT NOT NULL DEFAULT '',
    tokens INTEGER NOT NULL DEFAULT 0,
    UNIQUE (session, agent)
);
CREATE INDEX threads_by_time ON threads (updated);

-- A thread's order is (position, seq). `key` is the host's name for the event, and is NULL until
-- an event from a hook's payload is met again in the transcript. `copy` marks what a forked
-- session inherited. `state` is 'live', 'rewound' or 'purged'.
CREATE TABLE events (
    seq INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL,
    key TEXT,
    thread INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    position INTEGER NOT NULL,
    kind TEXT NOT NULL,
    action TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT '',
    state TEXT NOT NULL DEFAULT 'live',
    copy INTEGER NOT NULL DEFAULT 0,
    at REAL NOT NULL,
    tokens INTEGER NOT NULL DEFAULT 0,
    text TEXT NOT NULL,
    data TEXT NOT NULL DEFAULT '{}',
    output TEXT NOT NULL DEFAULT ''
);
CREATE INDEX events_by_id ON events (id);
CREATE INDEX events_by_key ON events (key, thread);
CREATE INDEX events_by_kind ON events (thread, kind, position);
CREATE INDEX events_by_action ON events (thread, action, position) WHERE action != '';

-- The items of each injection; its text is the event.
CREATE TABLE injected (
    event INTEGER NOT NULL REFERENCES events ON DELETE CASCADE,
    item TEXT NOT NULL,
    kind TEXT NOT NULL,
    thread INTEGER NOT NULL,
    context_window INTEGER NOT NULL,
    tokens INTEGER NOT NULL,
    PRIMARY KEY (event, item)
) WITHOUT ROWID;
CREATE INDEX injected_by_window ON injected (thread, context_window, item);
