-- One offer of one item to one context window, and whether it was used. `subject` is the item's
-- id, or skill:NAME: for a skill in any form. `event` is the injection, and is NULL for a skill
-- that was only called for. `sign` is '', 'fetched', 'invoked' or 'taken up'; `outcome` is how the
-- last check after a skill ended. Both can change while the trial is `open`.
CREATE TABLE trials (
    thread INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    context_window INTEGER NOT NULL,
    subject TEXT NOT NULL,
    item TEXT NOT NULL DEFAULT '',
    kind TEXT NOT NULL,
    event INTEGER,
    position INTEGER NOT NULL,
    at REAL NOT NULL,
    tokens INTEGER NOT NULL DEFAULT 0,
    sign TEXT NOT NULL DEFAULT '',
    outcome TEXT NOT NULL DEFAULT '',
    open INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (thread, context_window, subject)
) WITHOUT ROWID;
CREATE INDEX open_trials ON trials (thread, position) WHERE open;

-- A skill's item is skill:NAME:FORM:HASH.
CREATE TRIGGER item_injected AFTER INSERT ON injected BEGIN
    INSERT INTO trials (thread, context_window, subject, item, kind, event, position, at, tokens)
    SELECT new.thread, new.context_window, iif(
        new.item GLOB 'skill:*',
        rtrim(substr(new.item, 1, length(new.item) - 14), 'abcdefghijklmnopqrstuvwxyz'), new.item
    ), new.item, new.kind, seq, position, at, new.tokens FROM events WHERE seq = new.event
    ON CONFLICT (thread, context_window, subject) DO UPDATE SET tokens = tokens + new.tokens;
END;

CREATE TRIGGER skill_loaded AFTER INSERT ON skill_events WHEN new.kind = 'loaded' BEGIN
    INSERT INTO trials (thread, context_window, subject, kind, position, at, sign)
    SELECT id, new.context_window, 'skill:' || new.skill || ':', 'skills', position, new.at, 'invoked'
    FROM threads WHERE id = new.thread
    ON CONFLICT (thread, context_window, subject)
    DO UPDATE SET open = open OR sign = '', sign = 'invoked';
END;

-- Smoothed use. `subject` is a trial's, kind:KIND, or restored:KIND. `weight` counts trials and
-- `credit` uses, the older for less. `idle` counts sessions since the last trial.
CREATE TABLE utilities (
    subject TEXT PRIMARY KEY,
    trials INTEGER NOT NULL,
    weight REAL NOT NULL,
    credit REAL NOT NULL,
    utility REAL NOT NULL CHECK (utility BETWEEN -1 AND 1),
    idle INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
CREATE INDEX doubted_utilities ON utilities (utility) WHERE utility < 0;

-- What is added to the priority of a kind of item in a restore.
CREATE TABLE restore_shifts (
    kind TEXT PRIMARY KEY,
    shift REAL NOT NULL CHECK (shift BETWEEN -4 AND 0)
) WITHOUT ROWID;

-- Where in a thread there is evidence for a promotion, as of the thread's `updated`: JSON lists
-- of events' numbers. The words stay in the events, so that forgetting and purging reach them.
CREATE TABLE gleanings (
    thread INTEGER PRIMARY KEY REFERENCES threads ON DELETE CASCADE,
    updated REAL NOT NULL,
    prompts TEXT NOT NULL,
    routines TEXT NOT NULL
);

-- What became of a candidate: `state` is 'promoted', 'rejected' or 'undone'. Its words are only in
-- the file at `path`. `before` is JSON that tells when an undo has made the file as it was.
CREATE TABLE promotions (
    id TEXT PRIMARY KEY,
    state TEXT NOT NULL,
    kind TEXT NOT NULL,
    by TEXT NOT NULL,
    at REAL NOT NULL,
    told INTEGER NOT NULL,
    shared INTEGER NOT NULL,
    path TEXT NOT NULL,
    before TEXT NOT NULL
) WITHOUT ROWID;

-- The evidence that a decision covers. `source` is an event's or a memory's id, and `sighting`
-- a hash. `pinned` marks a memory that the promotion saved from expiry.
CREATE TABLE promotion_sources (
    promotion TEXT NOT NULL REFERENCES promotions ON DELETE CASCADE,
    source TEXT NOT NULL,
    sighting TEXT NOT NULL,
    pinned INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (promotion, source, sighting)
) WITHOUT ROWID;
