// Before the first call to a backend: say where text will go and what it may cost, and on a terminal, ask.

import type { Config } from '../../../state/generated/config.js';
import type { Workspace } from '../../core/workspace.js';
import { type Answers, readConsent, writeConsent } from '../../store/consent.js';
import { EMBEDDINGS } from '../../store/embeddings.js';
import type { Destination, ModelRoute } from './routes.js';

export interface ConsentOptions {
  /** Asks the person, if there is one. */
  confirm?: ((notice: string) => Promise<boolean>) | undefined;
  onNotice?: ((notice: string) => void) | undefined;
}

const INSTRUCTIONS_NOTICE =
  'With them go the few lines of your instructions (CLAUDE.md, AGENTS.md, rules, skill descriptions and agent memory) that come nearest, unless "send_instructions" is false.';
const EMBEDDED_TURNS = `${EMBEDDINGS} of turns`;
const AGENT_NAMES: Record<string, string> = { claude_code: 'Claude Code', codex: 'Codex' };

/** The user's answers, as one pass knows and extends them. */
export class Consent {
  readonly answers: Answers;

  constructor(
    private readonly workspace: Workspace,
    private readonly options: ConsentOptions,
  ) {
    this.answers = readConsent(workspace.paths);
  }

  allowed(routes: ModelRoute[]): ModelRoute[] {
    return routes.filter(({ backend }) => this.answers[backend] !== 'declined');
  }

  /** Returns the destinations that may be used. */
  async forDestinations(destinations: Destination[]): Promise<Destination[]> {
    const open = destinations.filter(({ route }) => isOpen(this.answers[route.backend], this.options));
    if (open.length > 0)
      await this.ask(
        open.map(({ route }) => route.backend),
        describeRoutes(open, this.workspace.config),
      );
    const usable = destinations.filter(({ route }) => this.answers[route.backend] !== 'declined');
    if (this.workspace.config.send_instructions) await this.forInstructions(usable, open);
    return usable;
  }

  /** Asks once about instruction lines, for users who consented before the notice mentioned them. */
  private async forInstructions(destinations: Destination[], justAsked: Destination[]): Promise<void> {
    const { paths, config } = this.workspace;
    const answers = readConsent(paths, 'instructions');
    const open = destinations.filter(({ route }) => isOpen(answers[route.backend], this.options));
    if (open.length === 0) return;
    const untold = open.filter((destination) => !justAsked.includes(destination));
    const notice = `${describeRoutes(untold, config)}\nWhat is new is the lines of your instructions. A "no" holds back only those.`;
    const answer = untold.length > 0 ? await announce(notice, this.options) : 'announced';
    for (const destination of open)
      answers[destination.route.backend] = untold.includes(destination)
        ? answer
        : (this.answers[destination.route.backend] ?? answer);
    writeConsent(paths, answers, 'instructions');
  }

  /** The embeddings endpoint is a route like any other. Whoever agreed to send it lessons alone is asked about their turns. */
  async forEmbeddings(destination: string): Promise<{ lessons: boolean; turns: boolean }> {
    const notice = [
      `Short requests that you typed to any of your agents, and the lessons mined from them, will be sent, ${this.workspace.config.redact_secrets ? 'redacted' : 'NOT redacted'}, to ${destination}, to find repeats.`,
      'That counts against max_tokens_per_run and max_usd_per_day. With "embeddings": null, they are compared on this machine.',
    ];
    const isAllowed = (key: string): boolean => this.answers[key] !== 'declined';
    const open = [EMBEDDINGS, EMBEDDED_TURNS].filter((key) => isOpen(this.answers[key], this.options));
    if (open.length > 0 && isAllowed(EMBEDDINGS)) await this.ask(open, notice.join('\n'));
    return { lessons: isAllowed(EMBEDDINGS), turns: isAllowed(EMBEDDINGS) && isAllowed(EMBEDDED_TURNS) };
  }

  private async ask(backends: string[], notice: string): Promise<void> {
    const answer = await announce(notice, this.options);
    for (const backend of backends) this.answers[backend] = answer;
    writeConsent(this.workspace.paths, this.answers);
  }
}

export function forgetRefusals({ paths }: Workspace): void {
  for (const question of ['backends', 'instructions'] as const) {
    const kept = Object.entries(readConsent(paths, question)).filter(([, answer]) => answer !== 'declined');
    writeConsent(paths, Object.fromEntries(kept), question);
  }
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

function describeRoutes(destinations: Destination[], config: Config): string {
  const excerpts = config.redact_secrets ? 'Redacted excerpts' : 'Excerpts, NOT redacted,';
  const routes = destinations.map(({ route, backend }) => {
    const sessions = route.origins?.map((origin) => AGENT_NAMES[origin] ?? origin).join(' and ') ?? 'agent';
    return `${excerpts} of your ${sessions} sessions will be sent to ${backend.destination}.`;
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
