-- The messages that a model has read for lessons.
CREATE TABLE studied_messages (event TEXT PRIMARY KEY) WITHOUT ROWID;

-- A lesson is a memory with this tag, and its quotes are its `memory_occurrences`. This list
-- finds them among any number of memories. An index would have to read them all to be made.
CREATE TABLE lessons (memory TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TRIGGER lesson_added AFTER INSERT ON memories WHEN instr(new.tags, '"holdover:lesson"') BEGIN
    INSERT INTO lessons SELECT new.id WHERE new.id NOT IN (SELECT memory FROM lessons);
END;
