-- A message that proves not to be the user's is no longer found as theirs.
CREATE TRIGGER event_reattributed AFTER UPDATE OF kind ON events WHEN new.kind != old.kind BEGIN
    DELETE FROM documents WHERE event = old.seq;
    INSERT OR IGNORE INTO changed_events SELECT new.seq WHERE new.state = 'live';
END;
