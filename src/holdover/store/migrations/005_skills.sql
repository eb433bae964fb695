-- What happened to a skill in a conversation. `kind` is 'loaded' (the agent or the user called
-- for it), 'required' (a prompt met its block rule), 'denied' (an edit was held back for it),
-- 'logged' (its warn rule matched) or 'notified' (the user was told of a problem).
CREATE TABLE skill_events (
    thread INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    context_window INTEGER NOT NULL,
    skill TEXT NOT NULL,
    kind TEXT NOT NULL,
    at REAL NOT NULL
);
CREATE INDEX skill_events_by_thread ON skill_events (thread, kind);

-- What use has shown about a skill; see cartridges/skills/standing.py.
CREATE TABLE skill_standing (
    skill TEXT PRIMARY KEY,
    utility REAL NOT NULL CHECK (utility BETWEEN 0 AND 1),
    load_mode TEXT NOT NULL CHECK (load_mode IN ('minimal', 'compact', 'full'))
) WITHOUT ROWID;
