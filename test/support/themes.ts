import { createMachine } from './machine.js';
import { RULES, work } from './patterns.js';

export const PR_COMMENTS = [
  'address the PR comments',
  'can you address the review comments on the PR?',
  'more PR comments, please address them',
  'ok, address the new PR comments',
  'Tidy the footer first. Then address the PR comments.',
];

const answerComments = (number) => [
  `gh api repos/acme/shop/pulls/${number}/comments`,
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
