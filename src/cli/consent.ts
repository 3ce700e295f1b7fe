import type { Command } from 'commander';
import type { Workspace } from '../core/workspace.js';
import { adviseOnConsent, describeSending } from '../mine/backends/consent.js';
import { type Answer, answerFor, offeredRoutes, openDestination, planRoutes } from '../mine/backends/routes.js';
import { writeConsent } from '../store/consent.js';
import { EMBEDDINGS } from '../store/embeddings.js';
import { confirm, isPersonPresent } from './confirm.js';
import { print, warn } from './output.js';
import { openWorkspace } from './workspace.js';

export function addCommands(program: Command): void {
  program
    .command('consent')
    .description('Ask whether a model may be used, if you have not answered yet. Nothing is sent.')
    .action(async () => {
      const workspace = openWorkspace();
      await askConsent(workspace);
      print(adviseOnConsent(workspace) ?? 'No question is open. "skillmine --status" shows who mines.');
    });
}

/**
 * Asks about each backend that has no answer yet, if a person is at the terminal. With `again`, an earlier "no" is asked
 * about too. True if a model may be used now.
 */
export async function askConsent(workspace: Workspace, { again = false } = {}): Promise<boolean> {
  const { config, host, paths } = workspace;
  const asked: Answer[] = again ? ['unasked', 'declined', 'limited'] : ['unasked'];
  const routes = offeredRoutes(workspace).filter(({ backend }) => asked.includes(answerFor(workspace, backend)));
  const backends: string[] = routes.map(({ backend }) => backend);
  const destinations = routes.map((route) => openDestination(route, workspace));
  const notices = routes.length > 0 ? [describeSending(destinations, workspace)] : [];
  if (config.embeddings && asked.includes(answerFor(workspace, EMBEDDINGS))) {
    backends.push(EMBEDDINGS);
    notices.push('Your lessons will be sent to the "embeddings" endpoint.');
  }

  if (backends.length > 0 && (again || config.max_calls_per_run > 0) && isPersonPresent(host)) {
    const agreed = await confirm(notices.join('\n'), 'Send them?');
    if (agreed !== null)
      writeConsent(paths, Object.fromEntries(backends.map((name) => [name, agreed ? 'allowed' : 'declined'])));
  } else if (backends.length > 0 && again)
    warn('Only a person can agree, on a terminal outside any agent, so --allow-model changed nothing.');
  else if (again && offeredRoutes(workspace).length === 0) warn('No model was found to ask about: see docs/models.md.');
  return planRoutes(workspace).length > 0;
}
