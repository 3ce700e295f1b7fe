// Before the first call to a backend: say where text will go and what it may cost, and on a terminal, ask.
import type { Config } from '../../state/generated/config.js';
import type { Workspace } from '../model/workspace.js';
import { type Answers, readConsent, writeConsent } from '../store/consent.js';
import { EMBEDDINGS } from '../store/embeddings.js';
import type { Lane } from './lane.js';

export interface ConsentOptions {
  /** Asks the person, if there is one. */
  confirm?: ((notice: string) => Promise<boolean>) | undefined;
  onNotice?: ((notice: string) => void) | undefined;
}

const AGENT_NAMES: Record<string, string> = { claude_code: 'Claude Code', codex: 'Codex' };

/** Returns the lanes that may be used. */
export async function obtainConsent(
  lanes: Lane[],
  { paths, config }: Workspace,
  options: ConsentOptions,
): Promise<Lane[]> {
  const answers = readConsent(paths);
  const unknown = lanes.filter((lane) => isOpen(answers[lane.backend.name], options));
  if (unknown.length === 0) return lanes;

  const answer = await announce(describeRoutes(unknown, config), options);
  writeConsent(paths, { ...answers, ...Object.fromEntries(unknown.map((lane) => [lane.backend.name, answer])) });
  return answer === 'declined' ? lanes.filter((lane) => !unknown.includes(lane)) : lanes;
}

/** Whether lessons may go to the embeddings endpoint. It is a route like any other, with an answer of its own. */
export async function mayEmbed(
  destination: string,
  { paths, config }: Workspace,
  options: ConsentOptions,
): Promise<boolean> {
  const answers = readConsent(paths);
  if (!isOpen(answers[EMBEDDINGS], options)) return answers[EMBEDDINGS] !== 'declined';
  const notice = [
    `The lessons mined from all your agents' sessions will be sent, ${config.redact_secrets ? 'redacted' : 'NOT redacted'}, to ${destination}, to find repeats.`,
    'That counts against max_tokens_per_run and max_usd_per_day. With "embeddings": null, they are compared on this machine.',
  ].join('\n');
  const answer = await announce(notice, options);
  writeConsent(paths, { ...answers, [EMBEDDINGS]: answer });
  return answer !== 'declined';
}

export function forgetRefusals({ paths }: Workspace): void {
  writeConsent(
    paths,
    Object.fromEntries(Object.entries(readConsent(paths)).filter(([, answer]) => answer !== 'declined')),
  );
}

/** A notice that went to a log is no answer, so the question is still put once somebody is there. */
function isOpen(answer: Answers[string] | undefined, { confirm }: ConsentOptions): boolean {
  return answer === undefined || (answer === 'announced' && confirm !== undefined);
}

async function announce(notice: string, { confirm, onNotice }: ConsentOptions): Promise<Answers[string]> {
  if (confirm) return (await confirm(notice)) ? 'allowed' : 'declined';
  onNotice?.(notice);
  return 'announced';
}

function describeRoutes(lanes: Lane[], config: Config): string {
  const excerpts = config.redact_secrets ? 'Redacted excerpts' : 'Excerpts, NOT redacted,';
  const routes = lanes.map(({ route, backend }) => {
    const sessions = route.origins?.map((origin) => AGENT_NAMES[origin] ?? origin).join(' and ') ?? 'agent';
    return `${excerpts} of your ${sessions} sessions will be sent to ${backend.destination}.`;
  });
  const dollars =
    config.max_usd_per_day > 0 ? `$${config.max_usd_per_day} a day where a price is known` : 'no cap in dollars';
  return [
    ...routes,
    `That may cost up to ${config.max_calls_per_run} calls a pass and ${config.max_calls_per_day} a day, with ${dollars}.`,
    `"skillmine --dry-run" shows the exact text. With "mining_backend": "rules"${config.embeddings ? ' and no "embeddings"' : ''}, nothing leaves this machine.`,
  ].join('\n');
}
