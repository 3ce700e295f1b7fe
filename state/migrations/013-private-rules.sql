-- Lets a hook find a project's rules without reading all of its lessons.
CREATE INDEX lessons_rules ON lessons (project, status, form) WHERE status = 'active' AND form = 'rule';
