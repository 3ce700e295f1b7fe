import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { installCandidate } from '../../../src/lessons/review/install.js';
import { rejectCandidate } from '../../../src/lessons/review/reject.js';
import { forget } from '../../../src/store/forget.js';
import { createAgentAtWork, gotchaDraft, resetDraft } from '../../support/capture.js';
import { codexSession } from '../../support/records.js';

const INVENTED = 'flush the widget cache before every deploy';

test('a verified draft is pending at once, though the queue is full and it was seen once', async () => {
  const m = createAgentAtWork({ max_pending: 1, surface_threshold: 1 });
  await m.queue();
  const input = `\ufeff${JSON.stringify(resetDraft({ category: 'automation', trigger: null }), null, 2).replaceAll('\n', '\r\n')}`;
  const result = m.run('capture', { input, cwd: m.project });
  expect(result.json()).toMatchObject({ ok: true, status: 'pending', merged: false, ungrounded_commands: [] });
  const [, captured] = m.journal('pending');
  expect(captured).toMatchObject({ occurrences: 1, source: { backend: 'capture', session_id: m.session.id } });
  const [{ quote, file, offset }] = captured.evidence;
  expect(readFileSync(file).subarray(offset).toString().split('\n')[0]).toContain(quote);
  await m.pass();
  expect(m.journal('pending').map(({ id }) => id)).toContain(captured.id);
});

test('an unverified draft stays in scratch and says why, and a mended one takes its place', async () => {
  const m = createAgentAtWork();
  const result = m.run('capture', { input: JSON.stringify(resetDraft({ evidence: [INVENTED] })), cwd: m.project });
  expect(result.status).toBe(1);
  expect(result.json()).toMatchObject({ ok: false, status: 'scratch', quotes_missing: [INVENTED] });
  expect(result.stderr).toContain('none of its quotes was found in the session');
  await m.pass();
  expect(m.journal('pending')).toEqual([]);
  expect(await m.capture(resetDraft())).toMatchObject({ ok: true, id: result.json().id, status: 'pending' });
});

test('an unverified draft is forgotten with its own session, and with no other', async () => {
  const m = createAgentAtWork();
  await m.capture(resetDraft({ evidence: [INVENTED] }));
  m.run('forget', '--project', '/work/elsewhere', '--yes');
  expect(m.candidates()).toHaveLength(1);
  m.run('forget', '--session', m.session.id, '--yes');
  expect(m.candidates()).toEqual([]);
});

const json = JSON.stringify(resetDraft({ evidence: [INVENTED] }));
test.each([
  ['a here-document', (s) => s.run(`skillmine capture <<'DRAFT'\n${json}\nDRAFT`)],
  ['a command that has not ended', (s) => s.run(`echo '${json}' | npx skillmine@1 capture`)[0]],
  ['a command under another name', (s) => s.run(`echo '${json}' | sm capture`)],
  ['a file that it wrote', (s) => s.tool('Write', { file_path: '/tmp/d.json', content: json }, { content: 'ok' })],
  ['a file that it read back', (s) => s.run('cat /tmp/d.json', json)],
  ['a script', (s) => s.run(`python3 -c "d = dict(evidence=['${INVENTED}'])"`)],
  ['its own message', (s) => s.agent(`The lesson is: ${INVENTED}`)],
  ['an echo', (s) => s.run(`echo ${INVENTED}`, INVENTED)],
  ['the answer to an earlier try', (s) => s.run('skillmine capture < d.json', `{"quotes_missing": ["${INVENTED}"]}`)],
  ['the answer to a script', (s) => s.run('sh send.sh', `{"quotes_missing": ["${INVENTED}"]}`)],
  ['the output of transcript', (s) => s.run('"/opt/a b/skillmine" transcript other', INVENTED)],
  ['saved output of transcript', (s) => s.run('grep -n widget /tmp/out', `7:[#12 USER] ${INVENTED}`)],
  ['injected text', (s) => s.user(`go on <skillmine-context>${INVENTED}</skillmine-context>`)],
])('a quote that is only in %s is no evidence', async (_, records) => {
  const m = createAgentAtWork();
  m.add(records(m.session));
  expect(await m.capture(JSON.parse(json))).toMatchObject({ ok: false, status: 'scratch' });
});

test('work in a folder named skillmine is evidence, and so are words that the user has answered', async () => {
  const m = createAgentAtWork();
  m.add(m.session.run('cd ~/skillmine && npm run regenerate'));
  const evidence = ['npm run regenerate', 'The test database was behind the schema'];
  expect(await m.capture(resetDraft({ evidence }))).toMatchObject({ ok: true, quotes_missing: [] });
});

test("a preference needs the user's own words, and shares their moment with the miner", async () => {
  const m = createAgentAtWork();
  const wish = (evidence) => resetDraft({ category: 'preference', evidence });
  m.add(m.session.user('yes'), m.session.user('Reset it before you debug anything'));
  expect((await m.capture(wish(['Database rebuilt', 'yes']))).message).toContain("the user's own words");
  const { id } = await m.capture(wish(['[#11 USER] reset it before you debug anything']));
  await m.pass();
  const [said] = m.candidates().find((each) => each.id === id).evidence;
  expect(said).toMatchObject({ voice: 'user', quote: 'Reset it before you debug anything' });
  expect(m.moments().map((moment) => moment.id)).toContain(said.moment);
});

test("a loose quote from deep in a long output is stored in the transcript's spelling", async () => {
  const m = createAgentAtWork();
  m.add(m.session.fail('make', `${'noise '.repeat(5000)}Linker: Symbol   _foo missing${' noise'.repeat(5000)}`));
  await m.capture(resetDraft({ evidence: ['linker symbol foo missing'], body: 'Run `make relink now`.' }));
  expect(m.candidates()).toMatchObject([
    { evidence: [{ quote: 'Linker: Symbol _foo missing' }], signals: { ungrounded_commands: ['make relink now'] } },
  ]);
});

test('no secret is stored, and a quote that holds one is still found', async () => {
  const m = createAgentAtWork();
  const token = `ghp_${'aB3dE5fG7h'.repeat(4).slice(0, 36)}`;
  m.add(m.session.run(`deploy --with ${token} --region eu`));
  const memory = { kind: 'pattern', fix: token };
  const draft = resetDraft({ body: `Use ${token}`, memory, evidence: [`deploy --with ${token} --region eu`] });
  expect(await m.capture(draft)).toMatchObject({ ok: true });
  expect(m.stored()).not.toContain(token.slice(4));
});

test('the same draft again changes nothing, a better one replaces it, and another session adds to it', async () => {
  const m = createAgentAtWork();
  const { id } = await m.capture(resetDraft());
  await m.capture(resetDraft());
  expect(m.journal('candidates')).toHaveLength(1);
  const body = 'First run `make db-reset ENV=test`.';
  await m.capture(resetDraft({ body }));
  await m.capture(resetDraft({ body: 'Unfounded text.', evidence: [INVENTED] }));
  const codex = codexSession({ cwd: m.project });
  m.writeCodex(codex.id, [codex.meta(), codex.user('Fix it'), codex.run('make db-reset ENV=test')]);
  expect(await m.capture(resetDraft(), { session: codex.id })).toMatchObject({ id, merged: true });
  expect(m.journal('pending')).toMatchObject([{ id, body, occurrences: 2 }]);
});

test('a duplicate of what was rejected stays in scratch, and one of what is installed changes no text', async () => {
  const m = createAgentAtWork();
  const { id } = await m.capture(resetDraft());
  await m.call(rejectCandidate, id);
  for (const _ of [1, 2])
    expect((await m.capture(resetDraft())).message).toContain(`duplicates ${id}, which the user rejected`);
  expect(m.candidates()).toHaveLength(2);
  await m.call(installCandidate, id);
  expect(await m.capture(resetDraft({ body: 'Other words.' }))).toMatchObject({ id, status: 'installed' });
  expect(m.candidates()[0].body).toBe(resetDraft().body);
});

test('a gotcha reaches the installed memory, and only the transcript can confirm it', async () => {
  const m = createAgentAtWork();
  const { memory } = gotchaDraft();
  await m.capture(gotchaDraft({ evidence: ['Database rebuilt'], memory: { ...memory, confidence: 'confirmed' } }));
  expect(m.candidates()[0].memory.confidence).toBe('observed');
  const { id } = await m.capture(gotchaDraft({ body: '1. Stop.\n2. Reset.\n3. Test.' }));
  const { suggested } = m.run('review', 'show', id).json();
  expect(suggested).toEqual({ form: 'memory', scope: 'private' });
  await m.call(installCandidate, id, suggested);
  expect(m.journal('lessons')).toMatchObject([{ memory: { ...memory, confidence: 'confirmed' } }]);
});

test('nothing is stored from an excluded folder or a forgotten session', async () => {
  const m = createAgentAtWork();
  await m.call(forget, { kind: 'session', value: m.session.id });
  await expect(m.capture(resetDraft())).rejects.toThrow('forget');
  m.configure({ exclude_projects: ['café'] });
  await expect(m.capture(resetDraft())).rejects.toThrow('exclude_projects');
  await expect(m.capture(resetDraft(), { cwd: '/', session: m.session.id })).rejects.toThrow('exclude_projects');
  expect(m.candidates()).toEqual([]);
});

test.each([
  ['', 'no draft on stdin'],
  ['{"name": ', 'line 1 is not valid JSON'],
  ['[]', 'expected a JSON object'],
  [JSON.stringify(resetDraft({ category: 'tip' })), '"category" must be one of technique'],
  [JSON.stringify(resetDraft({ body: ' ' })), '"body"'],
  [JSON.stringify(resetDraft({ status: 'installed' })), 'cannot hold "status"'],
  [JSON.stringify(resetDraft({ memory: { kind: 'gotcha', fix: 'x' } })), 'needs its symptom, root_cause, verification'],
  ['x'.repeat(300_000), '256 KiB at most'],
])('bad input %# is refused with its cause', (input, cause) => {
  const m = createAgentAtWork();
  expect(m.run('capture', { input, cwd: m.project })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  });
});
