import { expect, test } from 'vitest';
import { readAnswer } from '../../src/mine/job.js';
import { draft } from '../support/records.js';

const parse = (reply) => readAnswer(reply, {}, (text) => text)?.drafts ?? null;
const one = JSON.stringify(draft());

test.each([
  ['an envelope', `{"candidates":[${one}]}`],
  ['a bare array', `[${one}]`],
  ['a code fence', `\`\`\`json\n{"candidates": [${one}]}\n\`\`\``],
  ['prose with brackets', `I read [3] excerpts {roughly}. Here:\n[${one}]\nSee [1].`],
  [
    'bad neighbours',
    `[null, {"name": 3}, ${one}, ${JSON.stringify(draft({ category: 'other' }))}, ${JSON.stringify(draft({ llm_utility: 8 }))}]`,
  ],
  ['a neighbour that is not JSON', `{"candidates":[${one}, {"name": oops}]}`],
  ['a cut after it', `{"candidates":[${one},{"name":"x","tags":[],"bo`],
  ['a comma too many', `{"candidates":[${one},],}`],
  [
    'a cut in a later body',
    `[${one},${JSON.stringify({ ...draft({ name: 'cut' }), body: undefined }).slice(0, -1)},"body":"Never use`,
  ],
  ['thinking first', `<think>maybe ${JSON.stringify(draft({ name: 'trial' }))}</think>[${one}]`],
  ['nulls and unknown fields', JSON.stringify([{ ...draft(), scope: null, status: 'installed' }])],
])('the valid draft is kept from a reply with %s', (_, reply) => expect(parse(reply)).toEqual([draft()]));

test.each(['[]', ' [ ]\n', '{"candidates": []}', 'Nothing lasting here.\n```json\n[]\n```'])(
  '%j means that nothing was found',
  (reply) => {
    expect(parse(reply)).toEqual([]);
  },
);

test.each([
  '',
  "You've hit your usage limit. Try again at 5pm.",
  'API Error: 529 {"type":"error","error":{"details":[]}}',
  'Error: upstream returned []',
  '{"error":"quota","candidates":[]}',
  '{"candidates":[{"name":"x","tags":[],"bo',
  '[{"name":"only a name"}]',
])('%j is no answer', (reply) => expect(parse(reply)).toBeNull());
