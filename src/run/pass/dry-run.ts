import type { Workspace } from '../../core/workspace.js';
import { estimateTokens } from '../../mine/backends/budget.js';
import { Gate } from '../../mine/backends/gate.js';
import { type Destination, offeredRoutes, openDestination } from '../../mine/backends/routes.js';
import { Planner } from '../../mine/planner.js';
import { withCopy } from '../../store/rehearsal.js';
import type { Store } from '../../store/store.js';
import { countBacklog } from './backlog.js';
import type { PassOptions } from './pass.js';
import { recordThemes } from './read/history.js';
import { readSources } from './read/read.js';

export interface PromptPreview {
  /** Null when no model is in use. The prompt then shows what one would be sent. */
  destination: string | null;
  text: string;
  moments: number;
  tokens: number;
}

export interface Preview {
  roots: string[];
  files: number;
  backlog: number;
  prompts: PromptPreview[];
}

/** The prompts of the next pass, whether or not the user has agreed to them. It changes and calls nothing. */
export function previewPass(workspace: Workspace, options: PassOptions = {}): Promise<Preview> {
  return withCopy(workspace, async (store, copy) => {
    const { roots, files } = await readSources(store, copy, options);
    recordThemes(store, copy);
    const routes = offeredRoutes(copy);
    const destinations = routes.map((route) => openDestination(route, copy));
    return {
      roots,
      files,
      backlog: countBacklog(store, routes).backlog,
      prompts: planPrompts(store, copy, destinations),
    };
  });
}

function planPrompts(store: Store, workspace: Workspace, destinations: Destination[]): PromptPreview[] {
  const gate = new Gate(store, workspace);
  const { budget } = gate;
  const choices: (Pick<Destination, 'route'> & Partial<Destination>)[] =
    destinations.length > 0 ? destinations : [{ route: { backend: 'command', origins: null } }];
  const routes = choices.map(({ route }) => route);
  const planner = new Planner(gate, routes);
  const prompts: PromptPreview[] = [];
  for (let calls = budget.callsLeft(); calls > 0; calls -= 1) {
    const next = planner.next(choices, () => true);
    if (!next) break;
    const text = `${next.job.instructions}\n\n${next.job.input.text}`;
    const cost = { tokens: estimateTokens(text), usd: 0 };
    if (budget.limitHitBy({ ...cost, tokens: cost.tokens + budget.outputTokens })) break;
    budget.reserve(cost);
    prompts.push({
      destination: next.destination.backend?.destination ?? null,
      text,
      moments: next.job.items.length,
      tokens: cost.tokens,
    });
  }
  return prompts;
}
