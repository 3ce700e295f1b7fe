import { closest } from 'fastest-levenshtein';
import { configSchema, type validateConfig } from '../../state/generated/config.js';
import { messageOf, UsageError } from '../core/errors.js';
import { valueAt } from '../core/json.js';
import { head } from '../text/cut.js';

const SHOWN_VALUE_CHARS = 80;
/** skill-extractor's, which people bring along with their config. */
const UNUSED_KEYS = ['min_user_messages', 'min_user_chars'];

/** One sentence on the first fault, naming the key and the nearest valid one. */
export function explainFault(errors: NonNullable<typeof validateConfig.errors>, config: unknown): string {
  const error = errors.find((each) => each.keyword === 'additionalProperties') ?? errors[0];
  if (!error) return 'the config is not valid.';
  const path = error.instancePath.split('/').slice(1);
  if (error.keyword === 'additionalProperties') return explainUnknownKey(path, String(error.params.additionalProperty));

  const key = path.join('.');
  const value = valueAt(config, path);
  if (error.keyword === 'required') return `"${key}" needs "${error.params.missingProperty}".`;
  // Under "llm", a misplaced value may well be an API key.
  const actual = key === 'llm' ? '' : `, and is ${head(JSON.stringify(value) ?? 'undefined', SHOWN_VALUE_CHARS)}`;
  if (error.keyword === 'enum') {
    const allowed: string[] = error.params.allowedValues;
    return `"${key}" must be one of ${allowed.join(', ')}${actual}. Did you mean "${nearestOf(String(value), allowed)}"?`;
  }
  const expected =
    error.keyword === 'const' ? `must be "${error.params.allowedValue}" or a list of names` : error.message;
  return `"${key}" ${expected?.replaceAll(',', ' or ')}${actual}.`;
}

function explainUnknownKey(parents: string[], name: string): string {
  const key = [...parents, name].join('.');
  if (UNUSED_KEYS.includes(key)) return `unknown key "${key}". Every user turn is mined, however short, so remove it.`;
  const schema = parents.reduce<{ properties?: object }>(
    (parent, each) => Reflect.get(parent.properties ?? {}, each),
    configSchema,
  );
  const nearest = nearestOf(name.replace(/\B[A-Z]/g, '_$&').toLowerCase(), Object.keys(schema.properties ?? {}));
  return `unknown key "${key}". Did you mean "${[...parents, nearest].join('.')}"?`;
}

/** By edit distance alone, "claude" would be nearer to "auto" than to "claude_cli". */
export function nearestOf(given: string, valid: string[]): string {
  const containing = valid.filter((name) => name.includes(given));
  return closest(given, containing.length > 0 ? containing : valid);
}

/** Any failure of `work` becomes a fault of usage that names its place, and perhaps says what follows. */
export function blaming<T>(place: string, work: () => T, advice = ''): T {
  try {
    return work();
  } catch (error) {
    throw new UsageError(`${place}: ${messageOf(error)} ${advice}`.trim(), { cause: error });
  }
}
