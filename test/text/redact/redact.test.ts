import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it, test } from 'vitest';
import { createRedactor } from '../../../src/text/redact/redact.js';
import { ALPHABETS, CAPITALS, HEX, makeUp } from './made-up.js';

const redact = createRedactor({ redact_secrets: true, redact_patterns: [] });
const plain = (text: string) => redact(text).replace(/\[REDACTED:[a-z-]+\]/g, '[REDACTED]');

/** One case a line: § is the secret, ¶ a line break and ␛ the escape character. */
const readCases = (name: string) =>
  readFileSync(new URL(name, import.meta.url), 'utf8')
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => line.replaceAll('¶', '\n').replaceAll('␛', '\x1b'));
const leaks = readCases('leaks.txt');
const harmless = readCases('harmless.txt');

describe('secrets known by their place', () => {
  it.each(leaks)('replaces only the secret in %j', (template) => {
    for (const secret of [makeUp(24), makeUp(32, HEX), `winter${2024}`]) {
      const expected = template.replace('§', '[REDACTED]');
      const text = template.replace('§', secret);
      expect(plain(text)).toBe(expected);
      expect(redact(redact(text))).toBe(redact(text));
    }
  });

  it.each(leaks)('finds the secret when %j is inside a JSON string', (template) => {
    const secret = makeUp(24);
    expect(redact(JSON.stringify({ command: template.replace('§', secret) }))).not.toContain(secret);
  });

  it.each([
    ['PASSWORD="§" run', 'correct horse battery staple'],
    ['{"password": "§"}', 'say \\"when\\" 42'],
    ['{\\"password\\": \\"§\\"}', 'say \\\\\\"when\\\\\\" 42'],
    ['db:\n  password: §\n', 'correct horse battery staple'],
    ['db:\r\n  password: §\r\n', 'swordfish'],
    ['secret: |\n  §\nnext: 1', 'one\n  two'],
    ['DB_PASSWORD=§', 'p@ss(w0rd)!x'],
    ['DB_PASSWORD=§', 'Summer(x9!z'],
    ['DB_PASSWORD=§', 'ab&cd;ef#12'],
    ['DB_PASSWORD=§', '(x9!kLm2'],
    ["DB_PASSWORD='§'", '$ecretWord!'],
    ['DB_PASSWORD=§', 'contraseña'],
    ['DB_PASSWORD=§', '123456'],
    ['amqp://app:§@mq.example.com/', 'p@ss/w#rd'],
    ['my password is §', 'swordfish'],
    ['"password": "§', 'cut off her'],
    ['curl -u §: https://example.com', makeUp(24)],
    ['https://§@git.example.com/r.git', makeUp(40, HEX)],
    ['{"auths":{"r":{"auth":"§"}}}', btoa('ann:swordfish')],
    ['_auth=§', btoa('ann:swordfish')],
    ['here is my key §', makeUp(32)],
    ['creds are §', 'admin/winter2024'],
    ['aws_secret_access_key=§', `/ab/${makeUp(36)}`],
    ['MAILGUN_KEY=§', makeUp(32, HEX)],
    ['https://example.com/o?X-Amz-Expires=60&X-Amz-Signature=§', makeUp(64, HEX)],
    ['https://example.com/o?sv=2022&sig=§&se=1', `${makeUp(40)}%3D`],
    ['https://hooks.slack.com/services/§ now', `T${makeUp(8)}/B${makeUp(8)}/${makeUp(24)}`],
    ['https://discord.com/api/webhooks/123456789/§', makeUp(68)],
  ])('takes the whole of an awkward value in %j', (template, secret) => {
    expect(plain(template.replace('§', () => secret))).toBe(template.replace('§', '[REDACTED]'));
  });
});

describe('secrets known by their form', () => {
  const prefixes = `sk- sk-ant-api03- sk-proj- sk-or-v1- hf_ gsk_ xai- ghp_ gho_ ghs_ github_pat_ glpat-
    npm_ pypi- dckr_pat_ AIza GOCSPX- ya29. dop_v1_ cfut_ hvs. sk_live_ rk_test_ whsec_ shpat_ xoxb-
    xapp- SG. lin_api_ ATATT3 dapi sbp_ sha256~ eyJrIjoi`.split(/\s+/);
  const json = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url');
  const tokens = [
    ...prefixes.flatMap((prefix) => [prefix + makeUp(20), prefix + makeUp(300), prefix + makeUp(32, HEX)]),
    `ghp_${'a'.repeat(36)}`,
    `AKIA${makeUp(16, CAPITALS)}`,
    `SK${makeUp(32, HEX)}`,
    `123456789:AA${makeUp(33)}`,
    `MT${makeUp(24)}.${makeUp(6)}.${makeUp(38)}`,
    `abc8Q~${makeUp(34)}`,
    `${makeUp(14)}.atlasv1.${makeUp(67)}`,
    `${json({ alg: 'HS256' })}.${json({ sub: 'ann' })}.${makeUp(43)}`,
  ];

  it.each(['§', 'use §.', '("§")', 'a\\n§\\nb', '\x1b[1;31m§\x1b[0m', '\\u001b[0m§', 'x%3D§', '是§。'])(
    'finds every token in %j',
    (template) => {
      const expected = template.replace('§', '[REDACTED]');
      expect(tokens.filter((token) => plain(template.replace('§', token)) !== expected)).toEqual([]);
    },
  );

  it('takes every string of a list of keys', () => {
    expect(plain(`"apiKeys": ["${makeUp(24)}", "${makeUp(24)}"]`)).toBe('"apiKeys": ["[REDACTED]", "[REDACTED]"]');
  });

  it('names the kind of token', () => {
    expect(redact(`GH_TOKEN=ghp_${makeUp(36)}`)).toBe('GH_TOKEN=[REDACTED:github]');
  });
});

describe('the set written without sight of the rules', () => {
  it.each(readCases('blind-leaks.txt'))('leaves no eight characters of a secret in %j', (template) => {
    const pieces: string[] = [];
    // `<hex:40>` is a secret of that alphabet and length.
    const text = template.replace(/<(\w+):(\d+)>/g, (_, alphabet, length) => {
      const secret = makeUp(Number(length), ALPHABETS[alphabet]);
      for (let at = 0; at <= Math.max(0, secret.length - 8); at++) pieces.push(secret.slice(at, at + 8));
      return secret;
    });
    const result = redact(text);
    expect(pieces).not.toEqual([]);
    expect(pieces.filter((piece) => result.includes(piece))).toEqual([]);
  });
});

describe('a run of names with nothing between them', () => {
  it.each(['pass:', 'token:', 'key=', 'auth:key=', 'secret:'])('replaces %j repeated as one value', (unit) => {
    expect(redact(`see ${unit.repeat(1000)}x here`)).toMatch(/^see \w+[:=]\[REDACTED\] here$/);
  });

  it.each(['password: §', 'password="§"', 'aws_secret_access_key = §', 'password=§', 'password="!§"', 'password= §'])(
    'still finds %j at its end',
    (tail) => {
      const secret = makeUp(24);
      expect(redact('pass:'.repeat(100) + tail.replace('§', secret))).not.toContain(secret);
    },
  );
});

describe('private keys', () => {
  const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const pem = privateKey.export({ type: 'pkcs8', format: 'pem' }).toString().trim();
  const lines = pem.split('\n');
  const locked = { type: 'pkcs1', format: 'pem', cipher: 'aes-128-cbc', passphrase: 'x' } as const;

  it.each([
    ['whole', pem],
    ['with CRLF', lines.join('\r\n')],
    ['on one line', lines.join(' ')],
    ['escaped twice', JSON.stringify(JSON.stringify(pem))],
    ['with line numbers', lines.map((line, index) => `  ${index + 1}→${line}`).join('\n')],
    ['in a diff', lines.map((line) => `+  ${line}`).join('\n')],
    ['in a log', lines.map((line) => `web-1 | INFO ${line}`).join('\n')],
    ['without its tail', pem.slice(0, 700)],
    ['without its head', pem.slice(700)],
    ['without its head, escaped', JSON.stringify(pem.slice(700))],
    ['without its armour', lines.slice(1, -1).join('\n')],
    ['encrypted', privateKey.export(locked).toString()],
    ['in base64', btoa(pem)],
  ])('removes a key %s and keeps the words around it', (_, key) => {
    const result = redact(`Here it is\n${key}\nWhy does it fail?`);
    expect(result).toMatch(/^Here it is\n.*\[REDACTED:private-key\].*\nWhy does it fail\?$/s);
    expect(result.replace(/DEK-Info.*/, '')).not.toMatch(/[A-Za-z\d+/]{12}/);
    expect(redact(result)).toBe(result);
  });

  it('keeps a public key', () => {
    const text = publicKey.export({ type: 'spki', format: 'pem' }).toString();
    expect(redact(text)).toBe(text);
  });
});

describe('everything else', () => {
  it.each(harmless)('keeps %j', (text) => expect(redact(text)).toBe(text));

  it('changes nothing on a second pass over any mix of fragments', () => {
    const words = [...leaks, ...harmless].flatMap((line) => line.replace('§', makeUp(20)).split(/(?=[ =:"])/));
    const texts = fc.array(fc.constantFrom(...words), { maxLength: 14 }).map((parts) => parts.join(''));
    fc.assert(
      fc.property(texts, (text) => redact(redact(text)) === redact(text)),
      { seed: 1, numRuns: 5000 },
    );
  });

  it('finds a secret deep inside a long value that is itself harmless', () => {
    const filler = 'some words '.repeat(100);
    const text = JSON.stringify({ key: `${filler}DB_PASSWORD=swordfish ${filler}` });
    expect(redact(text)).toBe(text.replace('swordfish', '[REDACTED]'));
  });

  it.each(['ghp_', 'password="', 'TOKEN=', 'Authorization: Bearer '])('takes a huge value after %j', (lead) => {
    expect(redact(lead + makeUp(100).repeat(100_000)).length).toBeLessThan(50);
  });
});

test('a secret is found through colour codes, and harmless colour stays', () => {
  const redact = createRedactor({ redact_secrets: true, redact_patterns: [] });
  const secret = `${randomBytes(9).toString('hex')}a7Q`;
  for (const code of ['\u001b[01;31m\u001b[K', '\\u001b[1m', '\\033[0m', '^[[m']) {
    expect(redact(`DB_${code}PASS${code}WORD${code}=${secret}`)).toBe('DB_PASSWORD=[REDACTED]');
    expect(redact(`${code}FAIL${code} cart.test.ts`)).toBe(`${code}FAIL${code} cart.test.ts`);
  }
});

test('e-mail addresses are replaced, and what only looks like one is not', () => {
  const redact = createRedactor({ redact_secrets: true, redact_patterns: [] });
  expect(redact('to <ana.maría+x@mail.heron.test>, or /u?to=bo@heron.test.')).toBe(
    'to <[REDACTED:email]>, or /u?to=[REDACTED:email].',
  );
  const others =
    'git@host.test:a/b.git; ssh -i key deploy@host.test; scp a me@host.test:/srv; react@18.2.0 logo@2x.png';
  expect(redact(others)).toBe(others);
});

test('a long run of backslashes does not stall redaction', () => {
  const run = '\\'.repeat(1_000_000);
  expect(plain(`${run} password=${makeUp(24)}`) === `${run} password=[REDACTED]`).toBe(true);
});
