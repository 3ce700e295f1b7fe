import { expect, it } from 'vitest';
import { createRedactor } from '../../../src/text/redact/redact.js';
import { compilePattern } from '../../../src/text/redact/user-patterns.js';

const only = (...patterns: string[]) => createRedactor({ redact_secrets: false, redact_patterns: patterns });

it('applies the user’s patterns, and nothing else, when redact_secrets is off', () => {
  expect(only('ACME-\\d+')('ACME-1 ACME-22 PASSWORD=abc123')).toBe('[REDACTED] [REDACTED] PASSWORD=abc123');
});

it('accepts a leading (?i) and Unicode classes', () => {
  expect(only('(?i)acme', 'M\\p{L}+er')('Acme, Müller')).toBe('[REDACTED], [REDACTED]');
});

it('ignores empty matches', () => {
  expect(only('\\d*', '^', '(?i)')('room 12 b')).toBe('room [REDACTED] b');
});

it('leaves markers whole when a pattern matches inside them', () => {
  expect(only('[A-Z]{4,}', 'git')('ACME [REDACTED:github]')).toBe('[REDACTED] [REDACTED:github]');
});

it('does not let a pattern hide a secret’s name from the built-in rules', () => {
  const redact = createRedactor({ redact_secrets: true, redact_patterns: ['ACME_\\w+'] });
  expect(redact('ACME_PASSWORD=swordfish')).toBe('[REDACTED]=[REDACTED]');
});

it('throws on an invalid pattern', () => {
  expect(() => compilePattern('(a')).toThrow(SyntaxError);
});
