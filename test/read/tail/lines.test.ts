import { expect, test } from 'vitest';
import { LineSplitter } from '../../../src/read/tail/lines.js';
import { parseLine } from '../../../src/read/tail/records.js';

const A = { type: 'user', message: { content: 'a {"b"} \\' } };
const [a, b] = [JSON.stringify(A), '{"type":"b"}'];

test.each([
  ['a torn record before it', `{"type":"user","message":{"content":"cut of${a}`, [A]],
  ['a tear after a key', `{"type":"user","message":${a}`, [A]],
  ['zero bytes before it', `\0\0\0${a}`, [A]],
  ['junk after it', `${a}{"type":"us`, [A]],
  ['junk all around', `x${a}y${b}z`, [A, { type: 'b' }]],
  ['only a torn record around it', `{"type":"progress","data":${a},"more":"cut`, []],
  ['nothing but braces', '{"'.repeat(200_000), []],
])('a line with %s is counted, and its intact records are kept', (_, line, records) => {
  expect(parseLine(Buffer.from(line))).toMatchObject({ records, damaged: true });
});

test('two records on one line are both read', () => {
  expect(parseLine(Buffer.from(a + b))).toEqual({ records: [A, { type: 'b' }], damaged: false, complete: true });
});

test('no beginning of a record is ever taken for a complete one', () => {
  const record = JSON.stringify({ type: 'progress', data: { list: [A, A], message: A, text: 'x {}' } });
  const complete = [...record].map((_, end) => parseLine(Buffer.from(record.slice(0, end))).complete);
  expect(complete).not.toContain(true);
});

test('a line past the limit is reported once, even across reads, and its neighbours are kept', () => {
  const seen = [];
  const onLine = (line, offset) => seen.push([line?.toString() ?? null, offset]);
  const first = new LineSplitter(0, false, onLine, 8);
  for (const chunk of ['one\nxxxxx', 'xxxxx', 'xxxxx']) first.push(Buffer.from(chunk));
  new LineSplitter(first.offset, first.overlong, onLine, 8).push(Buffer.from('xx\ntwo\nyyyyyyyyy\n'));
  expect(seen).toEqual([
    ['one', 0],
    [null, 4],
    ['two', 22],
    [null, 26],
  ]);
});
