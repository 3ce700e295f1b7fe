-- Sequences are searched afresh whenever a task's commands have changed. Only the results are kept, as moments.
DROP TRIGGER task_added;
DROP TRIGGER task_changed;
DROP TRIGGER task_removed;
DROP TABLE session_commands;
DROP TABLE command_keys;
DROP TABLE sequences;
ALTER TABLE sightings RENAME TO sequence_runs;
DELETE FROM meta WHERE key IN ('sequences_searched', 'actions_dropped');

CREATE TRIGGER task_added AFTER INSERT ON tasks WHEN new.steps != '[]' BEGIN
  DELETE FROM meta WHERE key = 'sequences_searched';
END;

CREATE TRIGGER task_changed AFTER UPDATE OF steps, origin ON tasks WHEN new.steps != '[]' OR old.steps != '[]' BEGIN
  DELETE FROM meta WHERE key = 'sequences_searched';
END;

-- What was drawn from the task's session goes at once. The next search restores what still recurs.
CREATE TRIGGER task_removed AFTER DELETE ON tasks WHEN old.steps != '[]' BEGIN
  DELETE FROM moments WHERE id IN (SELECT moment FROM sequence_runs WHERE task = old.id
    OR task IN (SELECT id FROM tasks WHERE agent = old.agent AND session = old.session));
  DELETE FROM project_domains WHERE project_path = old.project_path;
  DELETE FROM meta WHERE key = 'sequences_searched';
END;

CREATE TRIGGER sequence_removed AFTER DELETE ON moments WHEN old.kind = 'sequence' BEGIN
  DELETE FROM sequence_runs WHERE moment = old.id;
END;
