import type { Store } from './store.js';

/** Small notes that may be lost with the index. */
interface Meta {
  /** How many conversions of older formats have been run. */
  conversions: number;
  /** A proposal was left out of the queue for want of a place, so it gets the next that falls free. */
  proposal_waits: boolean;
  /** A digest of the settings under which the cursors were made. */
  reading_settings: string;
  /** The last pass found a config.json. */
  had_config: boolean;
  /** `limit` is the config key of the budget that ended its mining. */
  last_pass: { time: string; problems: string[]; limit?: string | null };
  /** `was_stopped`: it was told to stop, and did not just die. */
  daemon: { pid: number; next_pass: string | null; problems: string[]; was_stopped?: boolean };
  /** session-count.json describes this index, and not one that was lost. */
  sessions_counted: boolean;
  /** How things stood when the ids of themes and the keys for recall were last brought up to date. */
  themes_recorded: string;
  /** The same for mining, and how many themes it left waiting for the writer. */
  themes_mined: { stamp: string; waiting: number };
  /** The `TERMS_VERSION` of the stored terms. */
  terms_version: number;
  /** The `min_occurrences` of the last search for sequences, while its results stand. A trigger removes it too. */
  sequences_searched: number;
  /** For each prompt history: how far it was read, and under which settings. */
  prompts_read: Record<string, { offset: number; fingerprint: string; settings: string }>;
}

export function getMeta<Key extends keyof Meta>(store: Store, key: Key): Meta[Key] | undefined {
  return store.records<Meta[Key]>('SELECT value FROM meta WHERE key = ?', key)[0];
}

export function setMeta<Key extends keyof Meta>(store: Store, key: Key, value: Meta[Key]): void {
  store.sql('REPLACE INTO meta (key, value) VALUES (?, ?)').run(key, JSON.stringify(value));
}
