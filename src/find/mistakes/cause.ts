// The line of the user's instructions that asks for what fails.

import type { Statement } from '../../agents/instructions/lines.js';
import type { Instructions } from '../../agents/instructions/written.js';
import { groupBy, largestGroups, uniqueBy } from '../../core/group.js';
import { bareValue, isPath, tokensOf } from '../../text/failure/attempt.js';
import type { Mistake, Occurrence } from './group.js';

/** Said before a command in its sentence, these warn of it. */
const WARNS = /\b(?:not?|never|avoid|instead of|rather than|wrong)\b|n['’]t\b|❌|不要|禁止/i;
/** These do so anywhere in its sentence. */
const FORBIDS = /\b(?:forbidden|prohibited|banned|blocked|deprecated|not allowed|does not work)\b/i;
const CODE = /`([^`]+)`/g;

/** It must have been loaded for most of the failures. Of several lines, the one that insists most is taken. */
export function findCause(
  mistake: Mistake,
  instructions: Instructions,
): { statement: Statement; place: Occurrence } | null {
  const { failures, isMendable, isSafeguard } = mistake;
  // A line that names what a safeguard refuses is there to forbid it, in whatever words, and must not be edited away.
  const told = isMendable && !isSafeguard ? groupBy(failures, (failure) => instructions.at(failure)) : [];
  const found = [...told].flatMap(([statements, places]) => {
    const asksForIt = testFor(mistake, places);
    const [statement] = statements.filter(asksForIt).sort((a, b) => b.force - a.force);
    return statement ? places.map((place) => ({ statement, place })) : [];
  });
  if (2 * found.length <= failures.length) return null;
  return largestGroups(found, ({ statement }) => statement)[0]?.[0] ?? null;
}

function testFor({ fix, named }: Mistake, failures: Occurrence[]): (statement: Statement) => boolean {
  const commands = uniqueBy(failures, ({ attempt }) => attempt.words.join('\n')).map(({ attempt }) =>
    attempt.words.map(plain),
  );
  const { job = '', words = [] } = (fix ? fix.retry.from : failures[0]?.attempt) ?? {};
  const removed = fix?.retry.removed.filter((word) => !isPath(word) || named.includes(word));
  const faulty = (removed ?? named.filter((word) => word !== words[0])).map(plain);
  const added = [
    ...(fix?.retry.added.filter((word) => !isPath(word)) ?? []),
    ...(fix?.retry.before[0]?.words ?? []),
  ].map(plain);
  // Where the fix only adds something, the fault is the bare command. A wrong folder or a missing quote is no line's fault.
  const wanted = faulty.length > 0 || (fix && !/^(?:with|through|after) (?!the)/.test(fix.how)) ? [] : job.split(' ');
  const isFaulty = (code: string[]): boolean =>
    commands.some((command) => code.every((word) => command.includes(word))) &&
    (code.some((word) => faulty.includes(word)) || (wanted.length > 0 && wanted.every((word) => code.includes(word))));
  return ({ text, isCode, paragraph }) => {
    if (![...faulty, ...wanted].some((word) => text.includes(word)) || FORBIDS.test(text)) return false;
    if (added.length > 0 && added.every((word) => tokensOf(paragraph).includes(word))) return false;
    const spans = isCode ? [text.replace(/\s+#.*/, '')] : [...text.matchAll(CODE)].map(([, code = '']) => code);
    if (spans.length === 0 && job.includes(' ') && text.includes(`${job} `)) spans.push(job);
    return spans.some((span) => {
      const code = span.split(/\s+/).filter((word) => !/^[<[$]/.test(word));
      const clauseBefore = text.slice(0, text.indexOf(span)).replace(/^.*[,;:—]/s, '');
      return isFaulty(code.map(plain)) && !WARNS.test(clauseBefore) && !(isCode && WARNS.test(paragraph));
    });
  };
}

/** A skill is written as `/name`, and a file with or without `./`. */
function plain(word: string): string {
  return (word.startsWith('-') ? word : bareValue(word)).replace(/^\.?\//, '');
}
