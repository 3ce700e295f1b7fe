-- These are worked out afresh now.
DROP TABLE risk_labels;
DROP TABLE known_skills;
DROP TABLE tracking;
DROP TRIGGER cursor_added;
DROP TRIGGER cursor_changed;
DROP TRIGGER cursor_removed;
DELETE FROM meta WHERE key = 'files_read';

-- Index the candidates again, without the scores that format 2 made up for proposals and others' lessons.
UPDATE journals SET stamp = '-' WHERE name = 'candidates.jsonl';
