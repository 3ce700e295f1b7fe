import type { PageRequest } from '../../../state/generated/request.js';
import type { Answer, Results } from '../api.js';

/** How the page reaches skillmine: over HTTP in a browser, by messages in an editor. */
export interface Transport {
  send(method: keyof Results, request: PageRequest): Promise<Answer>;
  /** The host asks about risks in a dialog of its own, before it passes on an acknowledgement. */
  confirmsRisks: boolean;
}

export type Call = <Name extends keyof Results>(method: Name, request?: PageRequest) => Promise<Results[Name]>;

export function callThrough(transport: Transport): Call {
  return async <Name extends keyof Results>(method: Name, request: PageRequest = {}) => {
    const sent = transport.send(method, request);
    // These two may be slow and no key press depends on them, so they do not hold keys back.
    const answer = await (method === 'health' || method === 'readSessions' ? sent : whileBusy(sent));
    if ('error' in answer) throw new Error(answer.message, { cause: answer.error });
    return answer.result as Results[Name];
  };
}

let running = 0;

/** While the screen is about to change, keys wait, so that each acts on what its sender expects. */
export function whileBusy<T>(work: Promise<T>): Promise<T> {
  running += 1;
  return work.finally(() => running--);
}

export function isBusy(): boolean {
  return running > 0;
}

export async function untilIdle(): Promise<void> {
  // One call often starts the next, so wait a turn of the event loop before calling the page idle.
  do await pause(0);
  while (isBusy());
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
