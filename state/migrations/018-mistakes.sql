-- The failed calls of each task, redacted. They are filled in when the transcripts are next read.
ALTER TABLE tasks ADD COLUMN failures TEXT NOT NULL DEFAULT '[]';
CREATE INDEX tasks_failed ON tasks (length(failures), origin) WHERE failures != '[]';
CREATE INDEX candidates_of_mistakes ON candidates (id) WHERE record ->> 'mistakes' IS NOT NULL;

-- A fix that waits to be mined, and whose transcript is gone, still reaches the model as a task.
UPDATE moments SET kind = 'procedure' WHERE kind = 'recovered';
