-- With the `embeddings` setting, sentences whose vectors are close share a sense. All of it is derived.
ALTER TABLE turns ADD COLUMN senses TEXT; -- one for each sentence, between spaces; null until it is embedded

-- The first sentence of each sense stands for it, and goes with its turn.
CREATE TABLE senses (id TEXT PRIMARY KEY, turn INTEGER NOT NULL, vector BLOB NOT NULL, uses INTEGER NOT NULL DEFAULT 1);
CREATE INDEX senses_turn ON senses (turn);

CREATE TRIGGER sense_removed AFTER DELETE ON turns BEGIN
  DELETE FROM senses WHERE turn = old.seq;
END;

CREATE TRIGGER sense_changed AFTER UPDATE OF lines ON moments WHEN new.kind = 'said' AND new.lines != old.lines BEGIN
  DELETE FROM senses WHERE turn = (SELECT seq FROM turns WHERE moment = new.id);
  UPDATE turns SET senses = NULL WHERE moment = new.id;
END;
