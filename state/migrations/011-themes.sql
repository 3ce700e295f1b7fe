-- What the user typed, as terms. All of it is derived from `moments` and `tasks`.
CREATE TABLE turns (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  moment TEXT NOT NULL UNIQUE,
  session TEXT NOT NULL,
  sentences TEXT, -- null until its terms are worked out
  actions TEXT NOT NULL DEFAULT '' -- the names of the commands that followed, one a line
);
CREATE INDEX turns_unread ON turns (seq) WHERE sentences IS NULL;
INSERT INTO turns (moment, session) SELECT id, agent || ' ' || session FROM moments WHERE kind = 'said' ORDER BY time;

-- Derived from themes.jsonl.
CREATE TABLE theme_records (id TEXT PRIMARY KEY, record TEXT NOT NULL) WITHOUT ROWID;

-- The themes as they were last grouped. `keys` holds digests, and no words.
CREATE TABLE themes (id TEXT PRIMARY KEY, rank INTEGER NOT NULL, quality REAL NOT NULL, keys TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE theme_turns (
  theme TEXT NOT NULL,
  turn INTEGER NOT NULL,
  sentence INTEGER NOT NULL, -- which of the turn's sentences says it
  clarity REAL NOT NULL,
  PRIMARY KEY (theme, turn)
) WITHOUT ROWID;
CREATE INDEX theme_turns_turn ON theme_turns (turn);

CREATE INDEX candidates_themed ON candidates (id) WHERE record ->> 'themes' IS NOT NULL;

CREATE TRIGGER turn_added AFTER INSERT ON moments WHEN new.kind = 'said' BEGIN
  INSERT INTO turns (moment, session) VALUES (new.id, new.agent || ' ' || new.session);
END;

CREATE TRIGGER turn_changed AFTER UPDATE OF lines ON moments WHEN new.kind = 'said' AND new.lines != old.lines BEGIN
  UPDATE turns SET sentences = NULL, actions = '' WHERE moment = new.id;
END;

CREATE TRIGGER turn_work_changed AFTER UPDATE OF steps ON tasks WHEN new.steps != old.steps BEGIN
  UPDATE turns SET sentences = NULL, actions = '' WHERE moment = new.id;
END;

CREATE TRIGGER turn_work_removed AFTER DELETE ON tasks BEGIN
  UPDATE turns SET sentences = NULL, actions = '' WHERE moment = old.id;
END;

CREATE TRIGGER turn_removed AFTER DELETE ON moments WHEN old.kind = 'said' BEGIN
  DELETE FROM theme_turns WHERE turn = (SELECT seq FROM turns WHERE moment = old.id);
  DELETE FROM turns WHERE moment = old.id;
  DELETE FROM meta WHERE key = 'turns_grouped';
END;
