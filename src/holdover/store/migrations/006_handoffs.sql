-- `derived` is rebuilt from the journal, and `saved` is what an agent, a person or a file said.
-- Both hold a handoff's fields. `worked` is when the session last changed something, and `session`
-- is '' unless that session is in this journal. The other columns follow from the two.
CREATE TABLE handoffs (
    id TEXT PRIMARY KEY,
    session TEXT NOT NULL DEFAULT '',
    root TEXT NOT NULL DEFAULT '',
    file TEXT NOT NULL DEFAULT '',
    shared INTEGER NOT NULL DEFAULT 0,
    at REAL NOT NULL DEFAULT 0,
    branch TEXT NOT NULL DEFAULT '',
    worked REAL NOT NULL DEFAULT 0,
    saved_at REAL NOT NULL DEFAULT 0,
    derived TEXT NOT NULL DEFAULT '{}',
    saved TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX handoffs_by_time ON handoffs (at);
CREATE INDEX handoffs_by_session ON handoffs (session);

-- A file that was indexed. `documents` lists its ids in the search index, and `gist` is what
-- hooks say of it.
CREATE TABLE artifacts (
    name TEXT PRIMARY KEY,
    file TEXT NOT NULL,
    signature TEXT NOT NULL,
    digest TEXT NOT NULL,
    kind TEXT NOT NULL,
    modified REAL NOT NULL,
    documents TEXT NOT NULL,
    gist TEXT NOT NULL,
    faults TEXT NOT NULL
);

-- Small facts about a thread, none of them anyone's words: what it was offered, told or warned of.
CREATE TABLE thread_marks (
    thread INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (thread, name)
) WITHOUT ROWID;
CREATE INDEX thread_marks_by_value ON thread_marks (value) WHERE name = 'resumed';

-- What is derived goes with its source: the handoffs of the session, and of any that resumed it.
CREATE VIEW outdated_handoffs AS SELECT '' AS session;
CREATE TRIGGER handoff_outdated INSTEAD OF INSERT ON outdated_handoffs BEGIN
    UPDATE handoffs SET derived = '{}' WHERE derived != '{}' AND session IN (
        SELECT new.session UNION ALL
        SELECT session FROM threads WHERE id IN (
            SELECT thread FROM thread_marks WHERE name = 'resumed'
            AND value IN (SELECT id FROM handoffs WHERE session = new.session)
        )
    );
END;

CREATE TRIGGER handoff_wiped AFTER UPDATE OF derived ON handoffs
WHEN new.derived = '{}' AND old.derived != '{}' BEGIN
    DELETE FROM documents WHERE id = new.id AND new.saved = '{}';
    -- What was saved stays, where a purge looks for quotations, until it is indexed again.
    UPDATE documents SET text = new.saved, title = '', tags = '[]', heading = '', body = ''
    WHERE id = new.id;
    DELETE FROM vectors WHERE number IN (SELECT number FROM documents WHERE id = new.id);
    DELETE FROM thread_marks WHERE name = 'derived'
    AND thread IN (SELECT id FROM threads WHERE session = new.session);
END;

CREATE TRIGGER handoff_event_changed AFTER UPDATE OF state, text ON events
WHEN new.state != old.state OR new.text != old.text BEGIN
    INSERT INTO outdated_handoffs SELECT session FROM threads WHERE id = new.thread;
END;

CREATE TRIGGER handoff_thread_removed BEFORE DELETE ON threads BEGIN
    INSERT INTO outdated_handoffs VALUES (old.session);
END;

CREATE TRIGGER handoff_removed BEFORE DELETE ON handoffs BEGIN
    DELETE FROM documents WHERE id = old.id;
    UPDATE handoffs SET derived = '{}' WHERE session IN (
        SELECT session FROM threads
        WHERE id IN (SELECT thread FROM thread_marks WHERE name = 'resumed' AND value = old.id)
    );
END;

CREATE TRIGGER handoff_purged AFTER INSERT ON withheld WHEN new.purged BEGIN
    DELETE FROM handoffs WHERE id = new.id;
    UPDATE artifacts SET gist = '{}' WHERE instr(documents, new.id);
END;

CREATE TRIGGER handoff_purged_later AFTER UPDATE OF purged ON withheld WHEN new.purged BEGIN
    DELETE FROM handoffs WHERE id = new.id;
    UPDATE artifacts SET gist = '{}' WHERE instr(documents, new.id);
END;
