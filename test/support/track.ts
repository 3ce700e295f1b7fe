import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { reportEffects } from '../../src/lessons/report/report.js';
import { installCandidate } from '../../src/lessons/review/install.js';
import { claudeSession } from './records.js';
import { createReviewer } from './review.js';

const DAY_MS = 86_400_000;

/** A reviewer's machine with a clock that the test moves, mined by the local rules. */
export function createTracker(config = {}) {
  const reviewer = createReviewer({ mining_backend: 'rules', ...config });
  // Ahead of the files' own times, so that every session has settled.
  let now = Date.now() + DAY_MS;
  reviewer.host.now = () => now;
  const tracker = {
    ...reviewer,
    wait: (days) => (now += days * DAY_MS),
    /** Writes a session a minute from now. `story` is the user's correction, or a function of the record builders. */
    session(story = () => [], options = {}) {
      now += 60_000;
      const builders = claudeSession({ cwd: reviewer.project, timestamp: new Date(now).toISOString(), ...options });
      const { id, user, agent, run } = builders;
      const middle = typeof story === 'string' ? [run('npm install dayjs'), user(story)] : story(builders);
      const file = reviewer.writeClaude(id, [user('Add a date library'), middle.flat(), agent('Done.')]);
      now += 60_000;
      return { id, file, time: now - 60_000 };
    },
    sessions: (count, ...args) => Array.from({ length: count }, () => tracker.session(...args)),
    async install(changes = {}, choice = {}) {
      const id = await reviewer.queue(changes);
      await reviewer.call(installCandidate, id, choice);
      return id;
    },
    inject(lesson, { id, time }, event = 'recall') {
      const line = { v: 1, time: new Date(time).toISOString(), agent: 'claude_code', session: id, event };
      appendFileSync(
        join(reviewer.paths.state, 'injections.jsonl'),
        `${JSON.stringify({ ...line, lessons: [lesson] })}\n`,
      );
    },
    /** Runs a pass, and reports on the newest lesson. */
    async effect() {
      await reviewer.pass();
      return (await reviewer.call(reportEffects))[0];
    },
  };
  return tracker;
}

export const loading =
  (skill) =>
  ({ tool }) => [tool('Skill', { skill }, { content: 'Launching skill' })];
