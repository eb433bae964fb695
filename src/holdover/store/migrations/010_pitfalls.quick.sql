-- A shell command that failed, and what then worked. It outlasts the event's output. Failures of
-- one kind share a `pitfall` id. `cure_kind` is '' where nothing was seen to work.
CREATE TABLE command_failures (
    event TEXT PRIMARY KEY,
    pitfall TEXT NOT NULL,
    session TEXT NOT NULL,
    at REAL NOT NULL,
    command TEXT NOT NULL,
    error TEXT NOT NULL,
    cure_kind TEXT NOT NULL,
    cure TEXT NOT NULL,
    cure_event TEXT NOT NULL
);
CREATE INDEX command_failures_by_pitfall ON command_failures (pitfall, at);
CREATE INDEX command_failures_by_time ON command_failures (at);

-- Neither an import nor a second reading brings back what was purged.
CREATE TRIGGER command_failure_added BEFORE INSERT ON command_failures
WHEN NOT EXISTS (SELECT 1 FROM events WHERE id = new.event AND state != 'purged')
    OR EXISTS (SELECT 1 FROM events WHERE id = new.cure_event AND state = 'purged')
    OR EXISTS (SELECT 1 FROM withheld WHERE id = new.pitfall AND purged)
BEGIN
    SELECT RAISE(IGNORE);
END;
