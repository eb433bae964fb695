-- Documents that follow one another, such as the turns of a thread. A document that stands alone
-- has a group without a name. `start` is how many terms the index had taken in before it.
CREATE TABLE document_groups (
    id INTEGER PRIMARY KEY,
    name TEXT UNIQUE,
    start INTEGER NOT NULL
);

-- `number` is the group's id shifted left, plus the place in the group, so that the full-text
-- index alone tells which matches are neighbours. A turn's text stays in its event. `heading`,
-- `body`, `voice` and `asked` hold terms: of the title, files and tags; of the text; of the
-- speaker; and of the questions after which the document was opened.
CREATE TABLE documents (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    event INTEGER REFERENCES events ON DELETE CASCADE,
    kind TEXT NOT NULL,
    type TEXT NOT NULL,
    outcome TEXT NOT NULL,
    session TEXT NOT NULL,
    speaker TEXT NOT NULL,
    marker TEXT NOT NULL,
    at REAL NOT NULL,
    volunteered INTEGER NOT NULL,
    utility REAL NOT NULL DEFAULT 0,
    length INTEGER NOT NULL,
    firmness INTEGER NOT NULL,
    asks INTEGER NOT NULL,
    heading TEXT NOT NULL,
    voice TEXT NOT NULL,
    asked TEXT NOT NULL DEFAULT '',
    body TEXT NOT NULL,
    title TEXT NOT NULL,
    files TEXT NOT NULL,
    tags TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX documents_by_event ON documents (event) WHERE event IS NOT NULL;
CREATE INDEX documents_by_kind ON documents (kind, at);

CREATE VIRTUAL TABLE document_terms USING fts5(
    heading, body, voice, asked, content=documents, content_rowid=number, tokenize=ascii
);
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(document_terms, row);

CREATE TABLE document_files (
    path TEXT NOT NULL,
    kind TEXT NOT NULL,
    number INTEGER NOT NULL,
    PRIMARY KEY (path, kind, number)
) WITHOUT ROWID;

CREATE TABLE vectors (number INTEGER PRIMARY KEY, vector BLOB NOT NULL);

-- What was forgotten, and is not found; what was purged is not indexed again either.
CREATE TABLE withheld (id TEXT PRIMARY KEY, purged INTEGER NOT NULL) WITHOUT ROWID;

-- Recent questions, kept until it is known which of their hits get opened.
CREATE TABLE questions (at REAL NOT NULL, terms TEXT NOT NULL, hits TEXT NOT NULL);

-- A commit's rebased or cherry-picked copies share one document.
CREATE TABLE indexed_commits (hash TEXT PRIMARY KEY, document TEXT NOT NULL) WITHOUT ROWID;
CREATE INDEX indexed_commits_by_document ON indexed_commits (document);
CREATE TABLE changed_events (seq INTEGER PRIMARY KEY);

-- Totals, and how far each source has been read.
CREATE TABLE index_state (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
INSERT INTO index_state VALUES ('documents', 0), ('length', 0), ('taken_in', 0);

-- There is no trigger for an insert: FTS5 would write a segment for every row.
CREATE TRIGGER document_removed AFTER DELETE ON documents BEGIN
    INSERT INTO document_terms (document_terms, rowid, heading, body, voice, asked)
    VALUES ('delete', old.number, old.heading, old.body, old.voice, old.asked);
    DELETE FROM vectors WHERE number = old.number;
    DELETE FROM document_files
    WHERE path IN (SELECT value FROM json_each(old.files)) AND kind = old.kind AND number = old.number;
    UPDATE index_state SET value = value - iif(name = 'length', old.length, 1)
    WHERE name IN ('length', 'documents');
END;

CREATE TRIGGER document_changed AFTER UPDATE OF heading, body, voice, asked ON documents BEGIN
    INSERT INTO document_terms (document_terms, rowid, heading, body, voice, asked)
    VALUES ('delete', old.number, old.heading, old.body, old.voice, old.asked);
    INSERT INTO document_terms (rowid, heading, body, voice, asked)
    VALUES (new.number, new.heading, new.body, new.voice, new.asked);
END;

-- An event whose words changed keeps its place, but loses its terms until it is indexed again.
CREATE TRIGGER event_changed AFTER UPDATE OF state, text ON events
WHEN new.state != old.state OR new.text != old.text BEGIN
    DELETE FROM documents WHERE event = old.seq AND (new.state != 'live' OR new.text = '');
    DELETE FROM vectors WHERE number IN (SELECT number FROM documents WHERE event = old.seq);
    UPDATE documents SET body = '', asked = '' WHERE event = old.seq;
    INSERT OR IGNORE INTO changed_events SELECT new.seq WHERE new.state = 'live';
END;
