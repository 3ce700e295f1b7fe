import type { Workspace } from '../core/workspace.js';
import { type Effect, reportEffects } from '../lessons/report/report.js';
import { getMeta } from '../store/meta.js';
import type { Store } from '../store/store.js';
import { readVersion } from './version.js';

let last: { stamp: string; effects: Map<string, Effect> } | undefined;

/** By lesson id. The report covers every lesson at once, so it is kept while a person steps through the list. */
export function readEffects(store: Store, workspace: Workspace): Map<string, Effect> {
  const { paths, config, host } = workspace;
  const day = new Date(host.now()).toDateString();
  const stamp = JSON.stringify([paths.state, readVersion(workspace), getMeta(store, 'last_pass'), config, day]);
  if (last?.stamp !== stamp)
    last = { stamp, effects: new Map(reportEffects(store, workspace).map((effect) => [effect.id, effect])) };
  return last.effects;
}
