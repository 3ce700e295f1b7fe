// All that leaves the machine passes here, just before it is sent. Prompts are built with `allows`, and `send`
// asks again, since the user may have changed their mind while the prompt waited.

import { randomUUID } from 'node:crypto';
import type { Usage } from '../../../state/generated/usage.js';
import { currentConfig, isConfigCurrent } from '../../config/load.js';
import type { Material } from '../../core/material.js';
import type { Provenance } from '../../core/moment.js';
import type { Workspace } from '../../core/workspace.js';
import type { Exclusions } from '../../read/project/exclusions.js';
import { exclusionsOf } from '../../read/project/known.js';
import { EMBEDDINGS } from '../../store/embeddings.js';
import { coversMaterial, type Erasure, erasureOfSettings } from '../../store/erase/erasure.js';
import { recordCall, type Spend } from '../../store/ledger.js';
import type { Store } from '../../store/store.js';
import { everForgotten } from '../../store/tombstones.js';
import { createRedactor, type Redact } from '../../text/redact/redact.js';
import { Budget, type Cost } from './budget.js';
import { pausedUntil } from './outage.js';
import { allowsOrigin, maySend, type Route } from './routes.js';

export interface Call {
  route: Route;
  purpose: string;
  model: string | null;
  /** All the private text in the request. */
  material: Material[];
  /** Marked as mined, if the purpose is "mine" and the call goes well. */
  moments: string[];
  /** The most that it is expected to cost. */
  reserved: Cost;
}

/** What came of a call. */
export interface Delivery extends Pick<Usage, 'tokens' | 'usd' | 'estimated' | 'error' | 'paused_until'> {
  /** Saves the answer. It runs before the call is entered as done, so a crash cannot lose what was paid for. */
  accept?(): void;
  /** Those of the call's moments that the reply did not reach. They wait for another call. */
  unanswered?: string[] | undefined;
}

export type FailedCall = Usage & Required<Pick<Usage, 'error'>>;

export type Sent =
  | { status: 'ok' }
  | { status: 'failed'; call: FailedCall }
  /** The config key of the budget that forbids it, or "subscription" if that is used up. */
  | { status: 'stopped'; limit: string }
  /** The config, the user's consent or "skillmine forget" forbids it. */
  | { status: 'withheld' };

interface GateOptions {
  signal?: AbortSignal | undefined;
  /** What this pass has spent already. */
  spent?: Spend | undefined;
  /** For the self-test, which runs in a scratch store: the user's own store, whose ledger records the calls. */
  payer?: Store | undefined;
}

export class Gate {
  readonly budget: Budget;
  readonly redact: Redact;
  readonly signal: AbortSignal | undefined;
  private exclusions: Exclusions;
  private erasures: Erasure[];

  constructor(
    readonly store: Store,
    readonly workspace: Workspace,
    private readonly options: GateOptions = {},
  ) {
    this.budget = new Budget(options.payer ?? store, workspace.config, workspace.host.now, options.spent);
    this.redact = createRedactor(workspace.config);
    this.signal = options.signal;
    this.exclusions = exclusionsOf(workspace);
    this.erasures = [erasureOfSettings(workspace), everForgotten(store)];
  }

  /** Whether this may take the route, by what was excluded and forgotten at the last call. */
  allows(route: Pick<Route, 'origins'>, material: Material): boolean {
    const isFree = (place: Provenance): boolean =>
      allowsOrigin(route, place.origin) && !this.exclusions.coversAny(place);
    return (
      !material.withheld && material.from.every(isFree) && !this.erasures.some((each) => coversMaterial(each, material))
    );
  }

  /** The call is in the ledger before `deliver` runs. */
  async send(call: Call, deliver: () => Promise<Delivery>): Promise<Sent> {
    const { route, purpose, model, moments, reserved } = call;
    const time = new Date(this.workspace.host.now()).toISOString();
    const sent: Usage = {
      v: 1,
      id: randomUUID(),
      time,
      purpose,
      backend: route.backend,
      model,
      status: 'sent',
      moments,
      ...reserved,
      estimated: true,
    };
    // An embedding counts against tokens and dollars, and not as a call.
    const isCall = route.backend !== EMBEDDINGS;
    const ledger = this.options.payer ?? this.store;
    const refusal = ledger.write((): Sent | null => {
      if (!isConfigCurrent(this.workspace) || !maySend(this.workspace, route.backend) || !this.clears(call))
        return { status: 'withheld' };
      if (pausedUntil(ledger, route.backend, this.workspace.host.now()))
        return { status: 'stopped', limit: 'subscription' };
      const limit = isCall ? this.budget.limitHitBy(reserved) : this.budget.spendLimitHitBy(reserved);
      if (limit) return { status: 'stopped', limit };
      this.record(sent);
      return null;
    });
    if (refusal) return refusal;
    this.budget.reserve(reserved, Number(isCall));
    const { accept, error, unanswered = [], ...cost } = await deliver();
    this.budget.settle(reserved, cost);
    return this.store.write((): Sent => {
      const done = { ...sent, ...cost };
      // A reply would write back what was forgotten while it was on its way.
      if (!this.clears(call)) {
        this.record({ ...done, status: 'failed', error: { kind: 'aborted', message: '', blames_input: false } });
        return { status: 'withheld' };
      }
      accept?.();
      const answered = moments.filter((id) => !unanswered.includes(id));
      this.record(error ? { ...done, status: 'failed', error } : { ...done, status: 'ok', moments: answered });
      return error ? { status: 'failed', call: { ...done, status: 'failed', error } } : { status: 'ok' };
    });
  }

  private clears({ route, material }: Call): boolean {
    const workspace = { ...this.workspace, config: currentConfig(this.workspace) ?? this.workspace.config };
    this.exclusions = exclusionsOf(workspace);
    this.erasures = this.options.payer ? [] : [erasureOfSettings(workspace), everForgotten(this.store)];
    return material.every((each) => this.allows(route, each));
  }

  private record(call: Usage): void {
    const { payer } = this.options;
    if (payer) recordCall(payer, { ...call, purpose: 'self-test', moments: [] });
    recordCall(this.store, call);
  }
}
