import { confirm } from './confirm.js';
import { isInteractive } from './output.js';

/** Asks before transcripts go to a model. Undefined where there is no terminal to ask on. */
export function consentPrompt(): ((notice: string) => Promise<boolean>) | undefined {
  if (!isInteractive()) return undefined;
  return (notice) => confirm(notice, 'Send them?');
}
