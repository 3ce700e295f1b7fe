// The gate, against a model on loopback that lets the test act while a call is on its way.

import { randomBytes } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UsageError } from '../../../src/core/errors.js';
import { runSelfTest } from '../../../src/run/pass/self-test.js';
import { writeConsent } from '../../../src/store/consent.js';
import { forget } from '../../../src/store/forget.js';
import { withStore } from '../../../src/store/open.js';
import { createMachine } from '../../support/machine.js';
import { startServer } from '../../support/model-server.js';
import { claudeSession, draft } from '../../support/records.js';

const HISTORIES = Number(process.env.SKILLMINE_TEST_HISTORIES ?? 40);
const FOLDERS = ['/srv/acme', '/srv/bolt', '/srv/core'];
const markOf = (folder) => `${basename(folder).toUpperCase()}MARK`;

/** It writes a lesson that quotes the first turn, and names all that it has seen. */
function answer(prompt) {
  const marks = [...new Set(prompt.match(/\w+MARK\d+/g))];
  const quote = /^USER: (No, .*)/m.exec(prompt)?.[1];
  if (!prompt.includes('<excerpts>')) return `I cannot judge ${marks}`;
  return JSON.stringify(quote ? [draft({ body: `Use pnpm for ${marks.join(' and ')}.`, evidence: [quote] })] : []);
}

async function withModel(config = {}) {
  const model = { prompts: [], during: (_prompt) => undefined };
  const server = await startServer(async (body) => {
    const prompt = body.messages.map(({ content }) => content).join('\n');
    model.prompts.push(prompt);
    await model.during(prompt);
    return { choices: [{ message: { content: answer(prompt) } }] };
  });
  const llm = { provider: 'openai', base_url: server.url };
  const open = () =>
    createMachine({
      mining_backend: 'http',
      llm,
      model: 'm',
      ack_command_backend: true,
      concurrency: 1,
      max_prompt_chars: 3000,
      max_calls_per_day: 999,
      ...config,
    });
  return { model, open };
}

function fill(machine, cwd, count) {
  for (let index = 0; index < count; index += 1)
    machine.correct(`No, ${markOf(cwd)}${index} ${randomBytes(90).toString('hex').replace(/.{6}/g, '$& ')}`, { cwd });
}

const corrupt = (path) => existsSync(path) && writeFileSync(path, readFileSync(path).fill(0, 0, 100));

const forgetIn = (machine, kind, value) =>
  withStore(machine.workspace(), (store) => forget(store, machine.workspace(), { kind, value }));

test.each([
  ['a new exclusion', (machine) => machine.configure({ exclude_projects: ['/srv/acme'] })],
  ['a removed source', (machine) => machine.configure({ sources: ['codex'] })],
  ['a switch to the rules', (machine) => machine.configure({ mining_backend: 'rules' })],
  ['a lower cap', (machine) => machine.configure({ max_calls_per_day: 1 })],
  ['a refusal', (machine) => writeConsent(machine.paths, { http: 'declined' })],
  ['a forget', (machine) => forgetIn(machine, 'project', '/srv/acme')],
  ['a config that is gone', (machine) => rmSync(machine.paths.config)],
  ['a config that is faulty', (machine) => writeFileSync(machine.paths.config, '{')],
])('%s stops a running pass before its next call', async (_, change) => {
  const { model, open } = await withModel();
  const machine = open();
  fill(machine, '/srv/acme', 30);
  model.during = () => change(machine);
  await machine.pass().catch((error) => expect(error).toBeInstanceOf(UsageError));
  expect(model.prompts).toHaveLength(1);
});

test('a pass goes on with what a new exclusion leaves, within the same budget', async () => {
  const { model, open } = await withModel({ max_calls_per_run: 3, model_judge: false });
  const machine = open();
  for (const cwd of FOLDERS) fill(machine, cwd, 12);
  model.during = () => machine.configure({ exclude_projects: ['/srv/acme'] });
  expect(await machine.pass()).toMatchObject({ calls: 3 });
  expect(model.prompts.slice(1).join()).not.toContain('ACMEMARK');
});

test('the loop does not go on without a config that an earlier pass had', async () => {
  const machine = createMachine({ exclude_projects: ['/srv/acme'] });
  fill(machine, '/srv/acme', 1);
  await machine.pass();
  rmSync(machine.paths.config);
  await expect(machine.pass({ unattended: true })).rejects.toThrow('is gone');
  expect(machine.stored()).not.toContain('ACMEMARK');
});

test('the self-test is in the ledger, and obeys the day’s cap', async () => {
  const { model, open } = await withModel({ max_calls_per_day: 1 });
  const machine = open();
  await runSelfTest(machine.workspace(), {});
  expect((await runSelfTest(machine.workspace(), {})).summary).toMatchObject({ calls: 0, limit: 'max_calls_per_day' });
  expect([model.prompts.length, (await machine.status()).spend.today.calls]).toEqual([1, 1]);
});

test('nothing that is switched off or forgotten is sent or kept, whatever happens when', {
  timeout: 600_000 + HISTORIES * 1000,
}, async () => {
  const { model, open } = await withModel();
  const folder = fc.constantFrom(...FOLDERS);
  const change = fc.oneof(
    fc.record({ exclude: fc.subarray(FOLDERS) }),
    fc.record({ redact: fc.subarray(FOLDERS) }),
    fc.record({ source: fc.boolean() }),
    fc.record({ history: fc.boolean() }),
    fc.record({ forget: fc.constantFrom('project', 'session', 'text'), folder }),
  );
  const step = fc.oneof(
    { weight: 3, arbitrary: fc.record({ write: folder, visit: fc.option(folder), how: fc.constantFrom('cwd', 'cd') }) },
    { weight: 1, arbitrary: fc.record({ type: folder }) },
    { weight: 3, arbitrary: change },
    {
      weight: 2,
      arbitrary: fc.record({ pass: fc.constantFrom('whole', 'read', 'interrupted'), during: fc.option(change) }),
    },
    fc.record({ lose: fc.constantFrom('transcripts', 'index', 'header') }),
  );
  let sent = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 9 }), async (steps) => {
      const machine = open();
      const written = [];
      const [forgotten, leaks] = [new Set(), []];
      const on = { exclude: [], redact: [], source: true, history: true };
      const marksIn = (text, isBarred) =>
        written
          .filter(isBarred)
          .map(({ mark }) => mark)
          .filter((mark) => text.includes(mark));
      const isForgotten = ({ mark }) => forgotten.has(mark);
      const isBarred = (each) =>
        isForgotten(each) ||
        [...on.exclude, ...on.redact].includes(each.folder) ||
        !on.source ||
        (each.isTyped && !on.history);
      const apply = async ({ forget: kind, folder, ...switches }) => {
        if (!kind) {
          Object.assign(on, switches);
          return machine.configure({
            exclude_projects: on.exclude,
            redact_patterns: on.redact.map((each) => `${markOf(each)}\\d+`),
            sources: on.source ? 'auto' : ['codex'],
            prompt_history: on.history,
          });
        }
        const own = written.filter((each) => each.folder === folder);
        if (own.length === 0) return;
        await forgetIn(machine, kind, { project: folder, session: own[0].session, text: own[0].mark }[kind]);
        const gone = {
          project: own,
          session: written.filter(({ session }) => session === own[0].session),
          text: [own[0]],
        }[kind];
        for (const { mark } of gone) forgotten.add(mark);
      };
      const pass = async ({ pass: kind, during }) => {
        const stop = new AbortController();
        let pending = during;
        model.during = async (prompt) => {
          sent += 1;
          leaks.push(...marksIn(prompt, isBarred));
          if (pending) await apply(pending);
          pending = null;
        };
        await machine.pass({
          readOnly: kind === 'read',
          signal: stop.signal,
          onProgress: () => kind === 'interrupted' && stop.abort(),
        });
        if (kind === 'interrupted') return;
        leaks.push(...marksIn(machine.stored(), isBarred));
      };
      const write = ({ write: cwd, visit, how }) => {
        const own = claudeSession({ cwd });
        const note = (place) =>
          written[written.push({ folder: place, session: own.id, mark: `${markOf(place)}${written.length + 10}` }) - 1]
            .mark;
        const away =
          visit && visit !== cwd ? claudeSession({ cwd: how === 'cwd' ? visit : cwd, sessionId: own.id }) : null;
        const mark = away && note(visit);
        const work = away
          ? [
              away.fail(`${how === 'cd' ? `cd ${visit} && ` : ''}deploy ${mark}`, `no ${mark}`),
              away.agent(`I saw ${mark}`),
            ]
          : [];
        machine.writeClaude(own.id, [
          own.user('Look at the build'),
          own.run('make all', 'x'.repeat(800)),
          work,
          own.user(`No, use pnpm for ${note(cwd)}`),
        ]);
      };
      const type = (project) => {
        const [mark, sessionId] = [`${markOf(project)}${written.length + 10}`, `typed-${written.length + 10}`];
        written.push({ folder: project, session: sessionId, mark, isTyped: true });
        const prompt = { display: `Always build ${mark}`, timestamp: Date.now() - 1000, project, sessionId };
        mkdirSync(join(machine.home, '.claude/projects'), { recursive: true });
        appendFileSync(join(machine.home, '.claude/history.jsonl'), `${JSON.stringify(prompt)}\n`);
      };
      for (const each of [...steps, { pass: 'whole' }]) {
        if (each.write) write(each);
        else if (each.type) type(each.type);
        else if (each.lose === 'header') corrupt(join(machine.paths.state, 'index.db'));
        else if (each.pass) await pass(each);
        else if (each.lose)
          rmSync(each.lose === 'index' ? join(machine.paths.state, 'index.db') : join(machine.home, '.claude'), {
            recursive: true,
            force: true,
          });
        else await apply(each);
      }
      expect(leaks).toEqual([]);
      rmSync(machine.home, { recursive: true });
    }),
    { numRuns: HISTORIES },
  );
  expect(sent).toBeGreaterThan(HISTORIES / 2);
});
