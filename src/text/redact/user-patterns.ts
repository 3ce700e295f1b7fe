const INLINE_FLAGS = /^\(\?([ims]{1,3})\)/;
const UNICODE_SYNTAX = /\\[pP]\{|\\u\{/;

/**
 * Compiles one entry of `redact_patterns`, or throws a SyntaxError.
 * A leading `(?i)`, `(?s)` or `(?m)` becomes a flag, since JavaScript has no such syntax.
 */
export function compilePattern(source: string): RegExp {
  const inline = INLINE_FLAGS.exec(source);
  const body = source.slice(inline?.[0].length ?? 0);
  // Without `u`, `\p{L}` silently means "p{L}"; with it, common escapes such as `\-` are errors.
  const unicode = UNICODE_SYNTAX.test(body) ? 'u' : '';
  return new RegExp(body, [...new Set(`gm${inline?.[1] ?? ''}${unicode}`)].join(''));
}
