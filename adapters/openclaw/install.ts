import { join } from 'node:path';
import type { InstallPlaces } from '../../src/model/agent.js';
import type { Host } from '../../src/model/host.js';
import { sharedSkills } from '../places.js';

// It works in a workspace of its own, and not in the user's projects.
export const install: InstallPlaces = {
  home,
  skills: (host, project) => (project ? [] : [join(home(host), 'skills'), sharedSkills(host, null)]),
  instructions: () => [],
  rules: () => [],
  commands: (host, project) => (project ? null : { folder: join(home(host), 'skills'), format: 'skill' }),
};

function home(host: Host): string {
  return host.env.OPENCLAW_STATE_DIR || join(host.home, '.openclaw');
}
