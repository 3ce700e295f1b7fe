import type { Config } from '../../../state/generated/config.js';
import type { Env } from '../../core/host.js';

export type BackendName = 'claude_cli' | 'codex_cli' | 'command' | 'http';

/** One way to reach a model. It knows nothing of moments, budgets or retries. */
export interface Backend {
  name: BackendName;
  /** Where text goes, for people: "Anthropic, through the claude CLI". */
  destination: string;
  /** Who pays, in a sentence, where the config does not show it. */
  payer?: string;
  /** The first choice, then the fallbacks. `null` leaves the choice to the backend. Never empty. */
  models: (string | null)[];
  /** US dollars for these tokens, erring high; 0 where the backend has no known price. */
  price(tokens: TokenCounts, model: string | null): number;
  /** Says what is wrong and how to mend it, or null. Makes no model call. */
  check(): Promise<string | null>;
  /** One run of the backend. Never rejects: a failure is a value. */
  complete(request: ModelRequest): Promise<ModelResult>;
}

/** As each backend is written: `check` and `complete` throw a SkillmineError for a faulty set-up, before anything is sent. */
export type Client = Omit<Backend, 'check'> & { check(): unknown };

export interface BackendOptions {
  config: Pick<Config, 'mining_command' | 'llm' | 'model' | 'model_fallbacks' | 'mine_timeout_sec'>;
  env: Env;
}

export interface ModelRequest {
  /** A backend with no system role sends `${instructions}\n\n${input}`, and nothing else. */
  instructions: string;
  input: string;
  /** JSON Schema of the reply, in the subset that OpenAI's strict mode accepts. */
  schema: object;
  model: string | null;
  maxOutputTokens: number;
  signal?: AbortSignal | undefined;
}

export interface TokenCounts {
  input: number;
  output: number;
}

/** What the backend itself reported. Zero tokens means that no request reached a model. */
export interface ReportedUsage {
  tokens?: TokenCounts;
  usd?: number;
  /** The subscription is used up, and this call took paid credits. When its limit resets, if the backend says. */
  overage?: { resetsAt: number | undefined };
}

export type ModelResult = ReportedUsage & ({ ok: true; text: string } | { ok: false; failure: Failure });

export interface Failure {
  /**
   * - `setup`: no call can work until the user acts (not installed, not logged in, no credit).
   * - `limit`: a rate or usage limit.
   * - `unreachable`: the connection failed.
   * - `model`: this model is unknown or overloaded; another may work.
   * - `too_long`: the prompt does not fit.
   * - `timeout`, `aborted`: ended by `mine_timeout_sec`, or by the request's signal.
   * - `other`: anything else, which the prompt may have caused.
   */
  kind: 'setup' | 'limit' | 'unreachable' | 'model' | 'too_long' | 'timeout' | 'aborted' | 'other';
  /** Cause and remedy. May quote the backend's output, uncut, so the caller redacts and shortens it. */
  message: string;
  /** When the backend says that it can be asked again, in milliseconds since the epoch. */
  resetsAt?: number;
}
