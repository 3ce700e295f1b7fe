// What a person is told before they agree to a model, and until they do.

import type { Workspace } from '../../core/workspace.js';
import { answerFor, type Destination, offeredRoutes } from './routes.js';

const INSTRUCTIONS_NOTICE =
  'With them go the paragraphs of your instructions (CLAUDE.md, AGENTS.md, rules, skills, commands and agent memory) that come nearest, unless "send_instructions" is false.';

/** Where text will go, who pays, and how much at most. */
export function describeSending(destinations: Destination[], { config, agents }: Workspace): string {
  const excerpts = config.redact_secrets ? 'Redacted excerpts' : 'Excerpts, NOT redacted,';
  const routes = destinations.map(({ route, backend }) => {
    const sessions = agents.find(({ name }) => route.origins?.includes(name))?.title ?? 'agent';
    return `${excerpts} of your ${sessions} sessions will be sent to ${backend.destination}. ${backend.payer ?? ''}`.trim();
  });
  const dollars =
    config.max_usd_per_day > 0 ? `$${config.max_usd_per_day} a day where a price is known` : 'no cap in dollars';
  return [
    ...routes,
    ...(config.send_instructions ? [INSTRUCTIONS_NOTICE] : []),
    `That may cost up to ${config.max_calls_per_run} calls a pass and ${config.max_calls_per_day} a day, with ${dollars}.`,
    `"skillmine --dry-run" shows the exact text. With "mining_backend": "rules"${config.embeddings ? ' and no "embeddings"' : ''}, nothing leaves this machine.`,
  ].join('\n');
}

/** What a model would add and how to agree, if one is held back for either reason, or for the one given. */
export function adviseOnConsent(workspace: Workspace, answer?: 'unasked' | 'declined'): string | null {
  if (!answer) return adviseOnConsent(workspace, 'unasked') ?? adviseOnConsent(workspace, 'declined');
  const held = offeredRoutes(workspace).filter(({ backend }) => answerFor(workspace, backend) === answer);
  if (held.length === 0 || workspace.config.max_calls_per_run === 0) return null;
  const cause = answer === 'declined' ? 'you declined' : 'you have not agreed yet';
  return `Nothing is sent to ${held.map(({ backend }) => backend).join(' or ')}, since ${cause}, and the local rules mine instead. A model would also group what you say in different words, and write lessons from your corrections. To agree, run "skillmine --allow-model" on a terminal.`;
}
