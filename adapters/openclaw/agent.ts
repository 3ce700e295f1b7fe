import { join, resolve } from 'node:path';
import type { Agent } from '../../src/core/agent.js';
import type { Host } from '../../src/core/host.js';
import { sharedSkills } from '../places.js';

export const openclaw: Agent = {
  name: 'openclaw',
  title: 'OpenClaw',
  // It works in a workspace of its own, and not in the user's projects.
  install: {
    home,
    skills: (host, project) => (project ? [] : skills(host)),
    instructions: () => [],
    rules: () => [],
    commands: (host, project) => (project ? null : { folder: join(home(host), 'skills'), format: 'skill' }),
  },
};

/** With a state folder other than the usual one, it does not read the user's shared skills. */
function skills(host: Host): string[] {
  const own = join(home(host), 'skills');
  return resolve(home(host)) === usualHome(host) ? [own, sharedSkills(host, null)] : [own];
}

function home(host: Host): string {
  return host.env.OPENCLAW_STATE_DIR || usualHome(host);
}

function usualHome(host: Host): string {
  return resolve(host.home, '.openclaw');
}
