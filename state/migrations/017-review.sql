-- These are worked out afresh now.
DROP TABLE risk_labels;
DROP TABLE known_skills;
DELETE FROM tracking WHERE key IN ('upkeep', 'overlaps');

-- Index the candidates again, without the scores that format 2 made up for proposals and others' lessons.
UPDATE journals SET stamp = '-' WHERE name = 'candidates.jsonl';
