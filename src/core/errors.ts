/** A failure that the user can act on. Its message gives cause and remedy, so no stack trace is shown. */
export class SkillmineError extends Error {
  override name = 'SkillmineError';
}

/** Wrong usage or a faulty config: exit status 2. */
export class UsageError extends SkillmineError {
  override name = 'UsageError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system or SQLite error, such as ENOENT or SQLITE_BUSY. */
export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

/** A call to the operating system failed, as opposed to a fault in the code. */
export function isSystemError(error: unknown): error is Error {
  return error instanceof Error && 'syscall' in error;
}

/** Undefined if `read` fails with a code, as on a file that is gone or forbidden. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === '') throw error;
    return undefined;
  }
}
