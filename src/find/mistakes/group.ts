// Groups the failures that have one cause, and leaves ordinary work out.

import { groupBy, largestGroups } from '../../core/group.js';
import { countSessions } from '../../core/session-key.js';
import { listFailures, type StoredFailure } from '../../store/failures.js';
import type { Store } from '../../store/store.js';
import { type Attempt, firstLine, isPath, namedIn } from '../../text/failure/attempt.js';
import { fileOf, type Key, keysOf } from '../../text/failure/keys.js';
import { namesError } from '../../text/failure/output.js';
import { type Fix, isBypass, isClear, usualFix } from './fix.js';
import { typicalLine } from './typical.js';

export const MIN_SESSIONS = 3;
/** Something that the user or their team set up has refused the call. */
const SAFEGUARD =
  /\bhooks?\b(?![/\\.])|\bblocked\b|not allowed|forbidden|\bpolicy\b|sandbox|protected branch|denied (?:this|by)/i;
/** The call was stopped, which says nothing of it. Most adapters know their client's words for that. */
const STOPPED =
  /\b(?:cancell?ed|interrupted|aborted|sibling)\b|\buser (?:doesn|did|denied|rejected|declined)|by (?:the )?user|approval/i;

export interface Occurrence extends StoredFailure {
  /** The command of the line that failed. */
  attempt: Attempt;
}

/** One failure, however often it came. */
export interface Mistake {
  id: string;
  /** Oldest first. */
  failures: Occurrence[];
  sessions: number;
  error: string;
  /** With placeholders for what varied. */
  command: string;
  fix: Fix | null;
  /** The words of the command that the error names, in most of the failures. */
  named: string[];
  /** Its error names something else each time. */
  isWide: boolean;
  isSafeguard: boolean;
  /** False where a lesson would have nothing to say, as of an edit whose text was not found. */
  isMendable: boolean;
}

/** Those that wasted the most calls first. One of fewer than three sessions is there only if its fix is clear. */
export function findMistakes(store: Store, isHidden: (failure: StoredFailure) => boolean): Mistake[] {
  const keyed: Keyed[] = [];
  const known = new Map<string, Keyed['keys']>();
  for (const failure of listFailures(store)) {
    if (isHidden(failure) || STOPPED.test(firstLine(failure.error))) continue;
    const text = `${failure.tool}\n${failure.command}\n${failure.error}`;
    const keys = known.get(text) ?? keysOf(failure);
    known.set(text, keys);
    keyed.push({ failure, keys });
  }
  const narrow = groupUnder(keyed, 'narrow');
  const wide = groupUnder(narrow.filter((group) => !recurs(group)).flat(), 'wide').filter(recurs);
  const pooled = new Set(wide.flat().map(({ failure }) => failure));
  return [...narrow.map((group) => group.filter(({ failure }) => !pooled.has(failure))), ...wide]
    .filter((group) => recurs(group) || group.some(({ failure }) => failure.fix && failure.kind !== 'hidden'))
    .flatMap((group) => {
      const failures = group.map(({ failure, key }) => ({ ...failure, attempt: key.attempt }));
      failures.sort((a, b) => (a.time ?? '').localeCompare(b.time ?? ''));
      return describe(group[0]?.key.id ?? '', failures, wide.includes(group)) ?? [];
    })
    .sort(costliestFirst);
}

/** What no lesson could mend comes last. */
export function costliestFirst(a: Mistake, b: Mistake): number {
  return Number(b.isMendable) - Number(a.isMendable) || b.failures.length - a.failures.length;
}

/** The same mistake as only these of its failures show it. */
export function narrowedTo(mistake: Mistake, failures: Occurrence[]): Mistake | null {
  return failures.length === mistake.failures.length ? mistake : describe(mistake.id, failures, mistake.isWide);
}

interface Keyed {
  failure: StoredFailure;
  keys: ReturnType<typeof keysOf>;
}

type Group = (Keyed & { key: Key })[];

/** Each failure goes under the one of its keys that most sessions share. */
function groupUnder(all: Keyed[], width: keyof Keyed['keys']): Group[] {
  const entries = all.flatMap(({ failure, keys }) => keys[width].map((key) => ({ failure, keys, key })));
  const groups = [...groupBy(entries, ({ key }) => key.id).values()].map((group) => {
    // What a pipe hides counts where the same command is known to have failed so. Any other may only have shown a log.
    const programs = new Set(group.flatMap(({ failure, key }) => (failure.kind === 'hidden' ? [] : programOf(key))));
    const known = group.filter(({ key }) => programs.has(programOf(key)));
    return { known, sessions: countSessions(known.map(({ failure }) => failure)) };
  });
  const taken = new Set<StoredFailure>();
  return groups
    .sort((a, b) => b.sessions - a.sessions)
    .map(({ known }) => known.filter(({ failure }) => taken.size < taken.add(failure).size));
}

function programOf({ attempt }: Key): string {
  return attempt.job.split(' ', 1).join();
}

function recurs(group: Group): boolean {
  return countSessions(group.map(({ failure }) => failure)) >= MIN_SESSIONS;
}

function describe(id: string, all: Occurrence[], isWide: boolean): Mistake | null {
  // A way round a safeguard is no fix, and is shown to nobody.
  const failures = all.map((each) => (isRefusal(each) || isBypass(each) ? { ...each, fix: '' } : each));
  const sessions = countSessions(failures);
  const [usual = []] = largestGroups(failures, ({ attempt: { job, words } }) => (isPath(job) ? `${words[0]}` : job));
  const example = largestGroups(usual, ({ error }) => firstLine(error))[0]?.at(-1);
  if (!example) return null;
  const { attempt, kind, tool } = example;
  const error = firstLine(example.error);
  const isSafeguard = isRefusal(example);
  const isAnyFile = kind === 'edit' || (tool !== '' && isWide && fileOf(attempt) !== undefined);
  const fix = isAnyFile ? null : usualFix(failures, sessions);
  // A command that passes unchanged, after an edit or on a second try, was the right one.
  const unchanged = failures.filter(({ passed }) => passed).length;
  const isOrdinary = !isSafeguard && !isAnyFile && unchanged > (fix?.times ?? 0) && 3 * unchanged >= failures.length;
  if (isOrdinary || (sessions < MIN_SESSIONS ? !fix || !isClear(fix) : !fix && kind === 'finding')) return null;
  const mentions = failures.flatMap((each) => [...new Set(namedIn(each.error, each.attempt))]);
  const names = groupBy(mentions, String);
  const named = [...names].flatMap(([word, same]) => (2 * same.length > failures.length ? word : []));
  // To look for a different thing each time, and not find it, is no mistake that knowledge would prevent.
  const isSearch =
    !tool && attempt.kind === 'look' && names.size > named.length && named.every((word) => word === attempt.job);
  // Some programs give a plain answer, such as "pending", with a failing status.
  const isAnswer = !tool && names.size === 0 && !namesError(error);
  const isMendable = !isAnyFile && (isSafeguard || fix !== null || !(isWide || isSearch || isAnswer));
  const command = typicalLine(usual.map((each) => each.attempt));
  return { id, failures, sessions, error, command, fix, named, isWide, isSafeguard, isMendable };
}

function isRefusal({ error, attempt }: Occurrence): boolean {
  return SAFEGUARD.test(firstLine(error)) && !attempt.words.some((word) => !/\s/.test(word) && SAFEGUARD.test(word));
}
