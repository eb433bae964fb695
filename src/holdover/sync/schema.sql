-- Members read through row-level security, and write only through push(). Whoever has the
-- privileges of the schema's owner is an administrator.
CREATE SCHEMA holdover;

CREATE TABLE holdover.format (version integer NOT NULL);
INSERT INTO holdover.format VALUES (1);

-- `member` may be a group.
CREATE TABLE holdover.grants (
    project text NOT NULL CHECK (project != ''),
    member regrole NOT NULL,
    PRIMARY KEY (project, member)
);

-- Each push takes its project's next tick under a lock that it holds until it commits, so ticks
-- become visible in order and a reader's place cannot pass a late one. A client that finds another
-- stamp on its tick knows that the server was replaced, or restored from a backup.
CREATE TABLE holdover.ticks (
    project text NOT NULL,
    tick bigint NOT NULL,
    stamp uuid NOT NULL DEFAULT gen_random_uuid(),
    PRIMARY KEY (project, tick)
);

-- A record has no text. `owner` first sent it, and `head` is the version in force. One that is
-- `published` has been shared at some time, so the team must learn of its withdrawal.
CREATE TABLE holdover.records (
    id text COLLATE "C" NOT NULL CHECK (id ~ '^[0-9a-z]{13}$'),
    project text COLLATE "C" NOT NULL,
    owner text COLLATE "C" NOT NULL,
    kind text NOT NULL CHECK (kind IN ('memory', 'handoff')),
    head text NOT NULL,
    live boolean NOT NULL,
    shared boolean NOT NULL,
    published boolean NOT NULL,
    purged boolean NOT NULL DEFAULT false,
    tick bigint NOT NULL,
    PRIMARY KEY (id, project, owner)
);
CREATE INDEX records_by_tick ON holdover.records (project, tick);

-- `sender` made the change. `author` first put the record in these words, so that nobody can put
-- words into a colleague's mouth, nor come to own a colleague's by merely restoring them.
CREATE TABLE holdover.versions (
    record text COLLATE "C" NOT NULL,
    project text COLLATE "C" NOT NULL,
    owner text COLLATE "C" NOT NULL,
    id text COLLATE "C" NOT NULL CHECK (id ~ '^[0-9a-z]{13}$'),
    arrival bigint GENERATED ALWAYS AS IDENTITY,
    sender text NOT NULL,
    author text NOT NULL,
    shared boolean NOT NULL,
    about jsonb NOT NULL,
    body jsonb NOT NULL CHECK (pg_column_size(body) + pg_column_size(about) < 2000000),
    PRIMARY KEY (record, project, owner, id)
);

CREATE FUNCTION holdover.is_administrator() RETURNS boolean LANGUAGE sql STABLE
SET search_path = pg_catalog, pg_temp AS $$
    SELECT pg_has_role(session_user, nspowner, 'USAGE') FROM pg_namespace WHERE nspname = 'holdover'
$$;

CREATE FUNCTION holdover.granted_projects() RETURNS SETOF text LANGUAGE sql STABLE
SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT project FROM holdover.grants WHERE pg_has_role(session_user, member::oid, 'USAGE')
$$;

CREATE FUNCTION holdover.is_member() RETURNS boolean LANGUAGE sql STABLE
SET search_path = pg_catalog, pg_temp AS $$
    SELECT holdover.is_administrator() OR EXISTS (SELECT FROM holdover.granted_projects())
$$;

CREATE FUNCTION holdover.is_granted(name text) RETURNS boolean LANGUAGE sql STABLE
SET search_path = pg_catalog, pg_temp AS $$
    SELECT name != '' AND (
        holdover.is_administrator() OR name IN (SELECT holdover.granted_projects())
    )
$$;

-- The project's last tick that is not after `at_most`.
CREATE FUNCTION holdover.place(name text, at_most bigint) RETURNS TABLE (tick bigint, stamp text)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
    SELECT tick, stamp::text FROM holdover.ticks
    WHERE project = name AND tick <= at_most AND holdover.is_member() ORDER BY tick DESC LIMIT 1
$$;

CREATE FUNCTION holdover.wording(body jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE AS $$
    SELECT body - '{state,supersedes,superseded_by,pinned,at,stamps,verification}'::text[]
$$;

-- Each change has id, owner ('' for the caller), kind, base, purged and versions, oldest first.
-- Sending one again changes nothing. Plans made while the tables were empty must not scan them.
CREATE FUNCTION holdover.push(name text, changes jsonb) RETURNS void LANGUAGE plpgsql
SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    me CONSTANT text := session_user;
    is_granted CONSTANT boolean := holdover.is_granted(name);
    is_administrator CONSTANT boolean := holdover.is_administrator();
    this_tick bigint;
    change record;
    known holdover.records;
    tip record;
    is_known boolean;
    is_new boolean;
    descends boolean;
BEGIN
    IF NOT holdover.is_member() THEN
        RAISE insufficient_privilege USING MESSAGE = format('%s has no grant', me);
    END IF;
    PERFORM pg_advisory_xact_lock(hashtextextended('holdover ' || name, 0));
    INSERT INTO holdover.ticks (project, tick)
    SELECT name, coalesce(max(tick), 0) + 1 FROM holdover.ticks WHERE project = name
    RETURNING tick INTO this_tick;

    FOR change IN
        SELECT id, coalesce(nullif(owner, ''), me) AS owner, kind, base, purged, versions
        FROM jsonb_to_recordset(changes)
        AS (id text, owner text, kind text, base text, purged boolean, versions jsonb)
    LOOP
        SELECT * INTO known FROM holdover.records
        WHERE id = change.id AND project = name AND owner = change.owner;
        is_known := FOUND;
        CONTINUE WHEN change.owner != me AND NOT (is_known AND is_granted AND known.published);
        CONTINUE WHEN change.purged AND NOT is_known;
        is_new := false;
        descends := known.head = change.base;

        IF change.purged THEN
            CONTINUE WHEN change.owner != me AND NOT is_administrator;
            known.purged := true;
            DELETE FROM holdover.versions
            WHERE record = change.id AND project = name AND owner = change.owner;
        ELSIF NOT is_known OR (NOT known.purged AND (change.owner = me OR known.shared)) THEN
            FOR tip IN SELECT * FROM jsonb_to_recordset(change.versions)
                AS (id text, shared boolean, about jsonb, body jsonb)
            LOOP
                IF (tip.shared AND NOT is_granted) OR (change.owner != me AND NOT tip.shared) THEN
                    RAISE insufficient_privilege
                    USING MESSAGE = format('%s may not change who sees %s', me, change.id);
                END IF;
                descends := descends OR tip.id = known.head;
                IF change.kind = 'handoff' AND is_known THEN  -- only its own home sends its fields
                    SELECT body || tip.body INTO tip.body FROM holdover.versions
                    WHERE record = change.id AND project = name AND owner = change.owner
                    AND id = known.head;
                END IF;
                INSERT INTO holdover.versions
                    (record, project, owner, id, sender, author, shared, about, body)
                VALUES (change.id, name, change.owner, tip.id, me, coalesce((
                    SELECT author FROM holdover.versions
                    WHERE is_known AND record = change.id AND project = name
                    AND owner = change.owner AND holdover.wording(body) = holdover.wording(tip.body)
                    LIMIT 1
                ), me), tip.shared, tip.about, tip.body)
                ON CONFLICT DO NOTHING;
                is_new := FOUND;
            END LOOP;
        END IF;

        IF NOT is_known THEN
            CONTINUE WHEN NOT is_new;
            INSERT INTO holdover.records (id, project, owner, kind, head, live, shared, published, tick)
            VALUES (
                change.id, name, me, change.kind, tip.id, tip.body ->> 'state' = 'live',
                tip.shared, tip.shared, this_tick
            );
            CONTINUE;
        END IF;
        -- Of concurrent changes a removal wins, then a withdrawal, then the later to arrive.
        IF is_new THEN
            IF descends OR (tip.body ->> 'state' = 'live', tip.shared) <= (known.live, known.shared)
            THEN
                IF known.shared AND NOT tip.shared THEN
                    UPDATE holdover.versions SET shared = false
                    WHERE record = change.id AND project = name AND owner = change.owner;
                END IF;
                IF known.kind = 'handoff' THEN  -- no home keeps its earlier words to purge them by
                    UPDATE holdover.versions SET body = body - 'fields' WHERE id != tip.id
                    AND record = change.id AND project = name AND owner = change.owner;
                END IF;
                known.head := tip.id;
                known.live := tip.body ->> 'state' = 'live';
                known.shared := tip.shared;
            END IF;
        END IF;
        -- The tick moves even if nothing else does, so that the sender learns the outcome.
        UPDATE holdover.records SET head = known.head, live = known.live, shared = known.shared,
            published = published OR known.shared, purged = known.purged, tick = this_tick
        WHERE id = change.id AND project = name AND owner = change.owner;
    END LOOP;
END
$$;

ALTER TABLE holdover.grants ENABLE ROW LEVEL SECURITY;
ALTER TABLE holdover.ticks ENABLE ROW LEVEL SECURITY;
ALTER TABLE holdover.records ENABLE ROW LEVEL SECURITY;
ALTER TABLE holdover.versions ENABLE ROW LEVEL SECURITY;

CREATE POLICY own_or_granted ON holdover.records FOR SELECT USING (
    (owner = session_user::text AND (SELECT holdover.is_member()))
    OR (published AND project IN (SELECT holdover.granted_projects()))
);
CREATE POLICY own_or_granted ON holdover.versions FOR SELECT USING (
    (owner = session_user::text AND (SELECT holdover.is_member()))
    OR (shared AND project IN (SELECT holdover.granted_projects()) AND EXISTS (
        SELECT FROM holdover.records AS whole WHERE whole.shared AND whole.id = versions.record
        AND whole.project = versions.project AND whole.owner = versions.owner
    ))
);

GRANT USAGE ON SCHEMA holdover TO PUBLIC;
GRANT SELECT ON holdover.format, holdover.records, holdover.versions TO PUBLIC;
GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA holdover TO PUBLIC;
