-- Grouping by words is computed afresh, and the model's answers are journalled.
DROP TRIGGER turn_added;
DROP TRIGGER turn_changed;
DROP TRIGGER turn_work_changed;
DROP TRIGGER turn_work_removed;
DROP TRIGGER turn_removed;
DROP TRIGGER sense_changed;
DROP TABLE turns;
DROP TABLE senses;
DROP TABLE themes;
DROP TABLE theme_turns;
DROP TABLE theme_records;
DELETE FROM meta WHERE key IN ('turns_grouped', 'themes_changed', 'sense_model', 'last_scripted_call');
-- The prompt that opens a headless run is no turn. Its task still holds it.
DELETE FROM moments WHERE kind = 'said' AND instr(lines, '["script",');

-- Derived from turns.jsonl. `stale` is set by --remine: the answer stands until the model gives another.
CREATE TABLE sorted_turns (id TEXT PRIMARY KEY, stale INTEGER NOT NULL DEFAULT 0, record TEXT NOT NULL) WITHOUT ROWID;
-- Derived from themes.jsonl.
CREATE TABLE theme_facts (seq INTEGER PRIMARY KEY, decision TEXT, record TEXT NOT NULL);
-- For recall: how the user has put each installed lesson's theme.
CREATE VIRTUAL TABLE recall_keys USING fts5 (terms, lesson UNINDEXED, keys UNINDEXED);
CREATE INDEX moments_turns ON moments (state, origin, id) WHERE kind = 'said';
