-- What the hooks would have seen of each task, for the back-test of checks. All text is redacted.
CREATE TABLE actions (
  task TEXT NOT NULL,
  seq INTEGER NOT NULL, -- negative where the row was made from the task's steps
  kind TEXT NOT NULL,
  time TEXT,
  cwd TEXT NOT NULL, -- '' for the task's own folder
  command TEXT,
  files TEXT,
  failed INTEGER NOT NULL,
  UNIQUE (task, seq)
);

-- A transcript that is gone cannot be read again. Its tasks' steps are shortened, but better than nothing.
INSERT INTO actions
  SELECT tasks.id, step.key - 1000, 'call', time, '',
    iif(value ->> 'kind' = 'command', replace(value ->> 'text', ' ⏎ ', char(10)), NULL),
    iif(value ->> 'kind' = 'edit', '[' || replace(json_quote(value ->> 'text'), ', ', '","') || ']', NULL),
    value ->> 'error' IS NOT NULL
  FROM tasks, json_each(steps) AS step;

-- Excluding and forgetting delete tasks, so they reach these rows without knowing of them.
CREATE TRIGGER actions_task_removed AFTER DELETE ON tasks BEGIN
  DELETE FROM actions WHERE task = old.id;
END;
