import { type Check, validateCheck } from '../../../state/generated/check.js';
import { STOP } from '../../core/check.js';
import { isObject } from '../../core/json.js';
import { scan } from '../../text/shell/scan.js';
import { patternsOf } from './commands.js';

const KINDS = ['forbid', 'forbid_edit', 'forbid_text', 'require'] as const;
const NO_PATH = /^\s*$|^(?:[~!]|[a-z]:|\/(?:home|Users)\/)|(?:^|\/)\.\.(?:\/|$)|\\\w/i;
const EXAMPLE = '{"require": "make lint", "before": "git push"}';

/** Why this is not a check or a list of them, as a clause that follows its name. Null if it is. */
export function faultOfChecks(value: unknown): string | null {
  return [value].flat().map(faultOf).find(Boolean) ?? null;
}

function faultOf(check: unknown): string | null {
  if (!isObject(check)) return `must be an object such as ${EXAMPLE}, or a list of them`;
  if (!validateCheck(check)) {
    const [{ instancePath = '', message = '', params = {} } = {}] = validateCheck.errors ?? [];
    if (params.additionalProperty)
      return `cannot hold "${params.additionalProperty}". Its fields are ${KINDS.join(', ')}, before, in, package and action`;
    return `has a wrong "${instancePath.slice(1)}", which ${params.allowedValues ? 'must be block, ask or warn' : message}`;
  }
  return faultOfFields(check);
}

function faultOfFields(check: Check): string | null {
  const { forbid, forbid_text: text, require, before } = check;
  if (KINDS.filter((kind) => kind in check).length !== 1)
    return `needs exactly one of ${KINDS.join(', ')}. Give a list for several`;
  if ((require === undefined) !== (before === undefined))
    return `needs "require" and "before" together, as in ${EXAMPLE}`;
  if (/[\p{Cc}\p{Cf}]/u.test(Object.values(check).join(''))) return 'holds a line break or a hidden character';
  if (check.in !== undefined && text === undefined) return 'can hold "in" only with "forbid_text"';
  if (text?.trim() === '') return 'needs more than spaces in "forbid_text"';
  const path = [check.forbid_edit, check.in, check.package].find((each) => each !== undefined && NO_PATH.test(each));
  if (path !== undefined) return `needs a path from the project's root, such as "src/generated", and has "${path}"`;
  if (before && before !== STOP && before.trim().toLowerCase() === STOP) return `spells the end of a turn "${STOP}"`;
  const faulty = [forbid, require, before].find((command) => command !== undefined && !isOneCommand(command));
  return faulty === undefined
    ? null
    : `needs one command, with no &&, pipe or redirection, and has "${faulty}". Give a list for several`;
}

function isOneCommand(text: string): boolean {
  const isPlain = scan(text).every(({ kind, inner }) => kind === 'word' && inner.length === 0);
  return isPlain && /^[^-\s]/.test(patternsOf(text)[0]?.words[0] ?? '');
}
