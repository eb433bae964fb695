-- What was promoted, or what the user had typed when they rejected it, so that it can be shown and
-- accepted again as it was. A purge of one of its sources clears the wording.
ALTER TABLE promotions ADD COLUMN wording TEXT NOT NULL DEFAULT '';
ALTER TABLE promotions ADD COLUMN hard INTEGER NOT NULL DEFAULT 0;
