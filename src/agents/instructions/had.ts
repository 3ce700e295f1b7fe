// What an agent was told in a past session, where its transcript records that.

import { basename } from 'node:path';
import type { Agent } from '../../core/agent.js';
import { ifReadable } from '../../core/errors.js';
import { asObject, parseJson } from '../../core/json.js';
import type { Place } from '../../core/moment.js';
import { linesFromEnd } from '../../core/system/tail.js';
import { type Statement, statementsIn } from './lines.js';

const MAX_TRANSCRIPT_BYTES = 8 * 1024 * 1024;

/** Whether the last of these sessions is on record as having had the statement's file without it. Nobody ignored it then. */
export function isNewerThan(places: Place[], { file, text }: Statement, agents: readonly Agent[]): boolean {
  const last = places.at(-1);
  const loaded = agents.find(({ name }) => name === last?.agent)?.source?.loaded;
  if (!last || !loaded) return false;
  const filesOnRecord = (): { text: string }[] => {
    for (const line of linesFromEnd(last.file, MAX_TRANSCRIPT_BYTES)) {
      const files = line.includes(loaded.mark) ? loaded.filesIn(asObject(parseJson(line))) : [];
      if (files.length > 0) return files.filter(({ path }) => basename(path) === basename(file));
    }
    return [];
  };
  const files = ifReadable(filesOnRecord) ?? [];
  return files.length > 0 && !files.flatMap((each) => statementsIn(file, each.text)).some((each) => each.text === text);
}
