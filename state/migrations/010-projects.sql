-- The other folders that a task worked in. Of rows from before, only their session's folders are known.
ALTER TABLE tasks ADD COLUMN visited TEXT NOT NULL DEFAULT '[]';
ALTER TABLE moments ADD COLUMN visited TEXT NOT NULL DEFAULT '[]';

-- The folders that each session worked in, excluded ones too.
CREATE TABLE workplaces (
  agent TEXT NOT NULL,
  session TEXT NOT NULL,
  project_id TEXT NOT NULL,
  project_path TEXT NOT NULL,
  file TEXT NOT NULL,
  time TEXT,
  learnt INTEGER NOT NULL DEFAULT 0, -- projects.jsonl has taken it in
  PRIMARY KEY (agent, session, project_id, project_path)
) WITHOUT ROWID;
CREATE INDEX workplaces_unlearnt ON workplaces (project_id, project_path) WHERE NOT learnt;

INSERT OR IGNORE INTO workplaces SELECT agent, session, project_id, project_path, file, time, 0 FROM tasks;
INSERT OR IGNORE INTO workplaces SELECT agent, session, project_id, project_path, file, time, 0 FROM moments;
UPDATE tasks SET visited = (SELECT json_group_array(DISTINCT w.project_path) FROM workplaces w
  WHERE w.agent = tasks.agent AND w.session = tasks.session AND w.project_path NOT IN ('', tasks.project_path));
UPDATE moments SET visited = (SELECT json_group_array(DISTINCT w.project_path) FROM workplaces w
  WHERE w.agent = moments.agent AND w.session = moments.session AND w.project_path NOT IN ('', moments.project_path));
