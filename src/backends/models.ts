import type { BackendOptions, TokenCounts } from './backend.js';

/** US dollars per million tokens. */
export type Rates = TokenCounts;

/** For a model whose price is not known: above most, so that `max_usd_per_day` still binds. */
export const UNKNOWN_RATES: Rates = { input: 5, output: 30 };

/** The highest list price of each family, with input at the rate for writing to the prompt cache. */
const CLAUDE_RATES: [RegExp, Rates][] = [
  [/haiku/i, { input: 1.25, output: 5 }],
  [/sonnet/i, { input: 3.75, output: 15 }],
];
const TOP_CLAUDE_RATES: Rates = { input: 18.75, output: 75 };

export function listModels(
  config: BackendOptions['config'],
  defaultModel: string | null = null,
  defaultFallbacks: string[] = [],
): (string | null)[] {
  return [...new Set([config.model ?? defaultModel, ...(config.model_fallbacks ?? defaultFallbacks)])];
}

export function findClaudeRates(model: string | null): Rates {
  return CLAUDE_RATES.find(([family]) => family.test(model ?? ''))?.[1] ?? TOP_CLAUDE_RATES;
}

export function priceTokens(tokens: TokenCounts, rates: Rates): number {
  return (tokens.input * rates.input + tokens.output * rates.output) / 1e6;
}
