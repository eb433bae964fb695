-- How far this database has been exchanged with the server.
CREATE TABLE sync_state (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;

-- What the server has, or may have, of a record. `owner` is the role that first sent it, and ''
-- for this user. `base` is the server's version when the two last agreed, `version` the one here
-- at that time, and `seq` the last row of memory_versions that needs no sending.
CREATE TABLE sync_links (
    id TEXT PRIMARY KEY,
    owner TEXT NOT NULL DEFAULT '',
    base TEXT NOT NULL DEFAULT '',
    version TEXT NOT NULL DEFAULT '',
    seq INTEGER NOT NULL DEFAULT 0,
    shared INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

-- Handoffs have no versions, so their changes are counted. One that `is_own` was shared from this
-- home; any other came from the server. Those that came with the repository are not listed.
-- `words` is what was saved of it when the user agreed to share it; later words are not sent.
CREATE TABLE sync_handoffs (
    id TEXT PRIMARY KEY,
    is_own INTEGER NOT NULL,
    changes INTEGER NOT NULL,
    words TEXT NOT NULL DEFAULT '{}'
) WITHOUT ROWID;
CREATE INDEX sync_handoffs_changed ON sync_handoffs (id) WHERE changes > 0;
INSERT INTO sync_handoffs SELECT id, 1, 1, saved FROM handoffs WHERE shared AND file = '';

-- Reading a repository's file sets `shared` too, along with the file's name or its words.
CREATE TRIGGER sync_handoff_shared AFTER UPDATE OF shared ON handoffs
WHEN new.shared AND new.file = old.file AND new.saved = old.saved BEGIN
    INSERT INTO sync_handoffs SELECT new.id, 1, 1, '{}' WHERE new.file = '' ON CONFLICT DO NOTHING;
    UPDATE sync_handoffs SET words = new.saved WHERE id = new.id AND is_own;
END;

CREATE TRIGGER sync_handoff_removed AFTER DELETE ON handoffs BEGIN
    UPDATE sync_handoffs SET words = '{}' WHERE id = old.id;
END;

CREATE TRIGGER sync_handoff_changed AFTER UPDATE OF shared, saved, derived ON handoffs BEGIN
    UPDATE sync_handoffs SET changes = changes + 1 WHERE id = new.id;
END;

CREATE TRIGGER sync_handoff_withheld AFTER INSERT ON withheld BEGIN
    UPDATE sync_handoffs SET changes = changes + 1 WHERE id = new.id;
END;

CREATE TRIGGER sync_handoff_purged AFTER UPDATE ON withheld BEGIN
    UPDATE sync_handoffs SET changes = changes + 1 WHERE id = new.id;
END;

CREATE TRIGGER sync_handoff_released AFTER DELETE ON withheld BEGIN
    UPDATE sync_handoffs SET changes = changes + 1 WHERE id = old.id;
END;
