import { createMachine } from './machine.js';
import { RULES, work } from './patterns.js';
import { claudeSession } from './records.js';

export const PR_COMMENTS = [
  'address the PR comments',
  'can you address the review comments on the PR?',
  'more PR comments, please address them',
  'ok, address the new PR comments',
  'Tidy the footer first. Then address the PR comments.',
];

const answerComments = (number) => [
  `gh api repos/acme/shop/pulls/${number}/comments`,
  `gh pr comment ${number} --body Done`,
  { edit: `src/part${number}.ts` },
  `git commit -m "Answer review ${number}"`,
  'git push',
];

const ONE_OFFS = [
  'raise the upload limit',
  'why does the invoice total round down?',
  'translate the welcome mail',
  'cache the exchange rates for an hour',
  'split the giant settings module',
];

/** A person who asks for the same job in five sessions, among other work. */
export function withRepeats(machine = createMachine(RULES), wordings = PR_COMMENTS, options = {}) {
  for (const [at, words] of wordings.entries()) {
    const steps = [{ edit: `src/other${at}.ts` }, { user: words }, ...answerComments(at + 10)];
    work(machine, steps, { request: ONE_OFFS[at % ONE_OFFS.length], ...options });
  }
  return machine;
}

export const repeatsOf = (machine, ...flags) => machine.run('repeats', '--json', ...flags).json();

/** One session for each turn, a minute apart, in which the agent only answers. */
export function say(machine, turns, { daysAgo = 2, ...options } = {}) {
  for (const [at, words] of turns.entries()) {
    const timestamp = new Date(Date.now() - daysAgo * 86_400_000 + at * 60_000).toISOString();
    const { id, user, agent } = claudeSession({ timestamp, ...options });
    machine.writeClaude(id, [user(words), agent('Done.')]);
  }
  return machine;
}

/** A model that puts a turn in each theme of whose `when` it holds a phrase, and gives the writer's prompt `written`. */
export const sorter = (themes, written = { candidates: [] }) =>
  new Function(
    'prompt',
    `if (!prompt.includes('<turns>')) return ${JSON.stringify(written)};
     const lines = [...prompt.matchAll(/^\\[(\\d+)\\] (.*)/gm)];
     return { themes: ${JSON.stringify(themes)}.map(({ when, ...theme }) => ({
       ...theme, turns: lines.filter(([, , text]) => when.some((words) => text.includes(words))).map(([, n]) => +n) })) };`,
  );

export const SKIPS = [
  'why is that zebra test off?',
  'I want every test to run',
  'take the skip out',
  'we never disable one',
];
export const NO_SKIPS = { id: 'no-skips', label: 'Never skip a test', kind: 'wish', when: SKIPS };

export const workOn = (machine, turns, steps = []) => {
  for (const request of turns) work(machine, steps, { request });
  return machine;
};

export const pending = (machine) => machine.candidates().filter(({ status }) => status === 'pending');
