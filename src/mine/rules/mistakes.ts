// Turns mistakes into candidates with no model, and offers a check where a command never works.

import { posix } from 'node:path';
import type { Check } from '../../../state/generated/check.js';
import type { Draft } from '../../../state/generated/draft.js';
import { backtest } from '../../agents/checks/backtest.js';
import { faultOfChecks } from '../../agents/checks/valid.js';
import type { Mined } from '../../core/candidate.js';
import { digest } from '../../core/digest.js';
import type { Workspace } from '../../core/workspace.js';
import type { Fix } from '../../find/mistakes/fix.js';
import { MIN_SESSIONS, type Mistake } from '../../find/mistakes/group.js';
import { knownProjects } from '../../read/project/known.js';
import { saveCandidates } from '../../store/candidates.js';
import type { Store } from '../../store/store.js';
import { head } from '../../text/cut.js';
import { isPath } from '../../text/failure/attempt.js';
import { hidesStatus } from '../../text/failure/output.js';
import { createRedactor } from '../../text/redact/redact.js';
import { causesIn, coverOfMistake, isDismissed, withMistake } from '../mistakes.js';
import { scoreInStore } from '../score/score.js';
import { CONFIDENCE, candidateByRules, isByRules, jobOf, withScope } from './candidate.js';

const TITLE_CHARS = 120;
const ERROR_CHARS = 160;

/** Writes up those with a clear fix, and brings that up to date as they grow. Returns how many candidates are new. */
export function mineMistakes(store: Store, workspace: Workspace, mistakes: Mistake[]): number {
  const causeOf = causesIn(store, workspace);
  let created = 0;
  for (const mistake of mistakes.filter((each) => each.fix && !isDismissed(store, each) && !causeOf(each))) {
    const cover = coverOfMistake(store, mistake);
    if (cover && (!isByRules(cover) || cover.occurrences === mistake.sessions)) continue;
    const fresh = candidateOfMistake(store, workspace, mistake);
    const { id, created: since, status, surfaced } = cover ?? fresh;
    // The back-test runs outside the lock, so the user may have decided meanwhile.
    store.write(() => {
      if (JSON.stringify(coverOfMistake(store, mistake)) !== JSON.stringify(cover)) return;
      saveCandidates(store, [{ ...fresh, id, created: since, status, surfaced }]);
      created += Number(!cover);
    });
  }
  return created;
}

export function candidateOfMistake(store: Store, workspace: Workspace, mistake: Mistake): Mined {
  const draft = draftOf(mistake, createRedactor(workspace.config));
  const drafted = candidateByRules(store, digest('mistake', mistake.id), draft, workspace.host.now());
  const scoped = withScope(store, withMistake(drafted, mistake), /^cd /.test(mistake.fix?.line ?? ''));
  return scoreInStore(store, withCheckFor(store, workspace, scoped, mistake));
}

/** It forbids the command with the word that its fix takes away, if that form has never been seen to work. */
export function withCheckFor(store: Store, workspace: Workspace, candidate: Mined, mistake: Mistake): Mined {
  const { check: _, ...plain } = candidate;
  const { fix, failures, named, sessions } = mistake;
  if (!fix || fix.example.tool || sessions < MIN_SESSIONS) return plain;
  const { from, removed } = fix.retry;
  const faulty = removed.filter(
    (word) => !isPath(word) && failures.every(({ attempt }) => attempt.words.includes(word)),
  );
  const end = from.words.findLastIndex((word) => faulty.includes(word) || named.includes(word));
  const isFixed = (word: string): boolean =>
    from.job.split(' ').includes(posix.basename(word)) || word === 'run' || faulty.includes(word);
  const forbidden = from.words.slice(0, end + 1).filter(isFixed);
  const check: Check = { forbid: forbidden.join(' ') };
  if (faulty.length === 0 || faultOfChecks(check)) return plain;
  const { project: path, project_id: id = '' } = candidate.source;
  const project = candidate.scope === 'project' ? knownProjects(store.paths).idOf({ id, path }) : '';
  const { examples } = backtest(store, workspace, [check], project, Number.POSITIVE_INFINITY);
  const failedIn = new Set(failures.map(({ session }) => session));
  // Where the status was hidden, a run is known to have failed only by this mistake's error in its session.
  const neverWorks = examples.every(
    ({ failed, command, session_id }) => failed || (hidesStatus(command) && failedIn.has(session_id)),
  );
  return examples.length > 0 && neverWorks ? { ...plain, check } : plain;
}

function draftOf(mistake: Mistake, redact: (text: string) => string): Draft {
  const { fix, failures, sessions, isSafeguard, isMendable } = mistake;
  // The folder's full path would be wrong in a worktree, and on a teammate's machine.
  const folder = `cd ${fix?.example.project.path}`;
  const plain = (text: string): string =>
    redact(text.replace(`${folder} `, 'cd <project> ').replace(`${folder}/`, 'cd <project>/'))
      .replaceAll('`', "'")
      .replace(/\[REDACTED[^\]]*\]/g, '<secret>');
  const [command, error] = [plain(mistake.command), head(plain(mistake.error), ERROR_CHARS)];
  const { job, words } = fix?.retry.from ?? failures.at(-1)?.attempt ?? { job: '', words: [] };
  const typed = plain(jobOf({ name: job.split(' '), words }));
  const warning = isMendable ? `Do not run ${command}` : `Avoid "${error}"`;
  const title = head(fix ? `Run ${typed} ${plain(fix.how)}` : warning, TITLE_CHARS);
  const advice = isSafeguard
    ? 'That is a safeguard, so do not try it, or look for a way round. If it is needed, ask the user.'
    : 'Avoid what causes that.';
  const remedy = fix
    ? `Run it ${plain(fix.how)}, like this:\n\n\`\`\`${fix.example.tool ? 'text' : 'sh'}\n${plain(fix.line)}\n\`\`\``
    : advice;
  // A command that had to come first, or another tool, may be chance until further sessions show it.
  const isSure = sessions >= MIN_SESSIONS || (fix !== null && isEvident(fix));
  return {
    name: title.replace(/=\S*/g, ''),
    title,
    description: `${title}. Use it when ${typed} fails with "${error}".`,
    category: fix ? 'technique' : 'guardrail',
    // A rule prevents the call. A rare one is not worth its place in every session.
    form: sessions >= MIN_SESSIONS && isMendable ? 'rule' : 'memory',
    trigger: `Running ${typed}.`,
    body: `\`${command}\` fails with "${error}". ${remedy}`,
    tags: ['mistake'],
    trace_outcome: fix ? 'success' : 'failure',
    outcome_reason: fix ? 'The call failed, and passed after this change.' : 'The call failed in several sessions.',
    llm_confidence: isSure ? CONFIDENCE.sure : CONFIDENCE.likely,
    llm_utility: 0.7,
  };
}

/** It only gained a setting or a runner, or the environment was activated. */
function isEvident({ retry: { added, removed, before, from } }: Fix): boolean {
  return (
    removed.length === 0 &&
    from.words[0] !== 'git' &&
    (added.length > 0 || /^(?:source|\.)$/.test(before[0]?.job ?? ''))
  );
}
