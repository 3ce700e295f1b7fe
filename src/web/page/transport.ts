import type { PageRequest } from '../../../state/generated/request.js';
import type { Answer, Failure, Results } from '../api.js';
import { whileBusy } from './busy.js';

/** How the page reaches skillmine: over HTTP in a browser, by messages in an editor. */
export interface Transport {
  send(method: keyof Results, request: PageRequest): Promise<Answer>;
  /** The host asks about risks in a dialog of its own, before it passes on an acknowledgement. */
  confirmsRisks: boolean;
}

export type Call = <Name extends keyof Results>(method: Name, request?: PageRequest) => Promise<Results[Name]>;

export class CallError extends Error {
  constructor(readonly failure: Failure) {
    super(failure.message);
  }
}

export function callThrough(transport: Transport): Call {
  return async <Name extends keyof Results>(method: Name, request: PageRequest = {}) => {
    const sent = transport.send(method, request);
    // These two may be slow and no key press depends on them, so they do not hold keys back.
    const answer = await (method === 'health' || method === 'readSessions' ? sent : whileBusy(sent));
    if ('error' in answer) throw new CallError(answer);
    return answer.result as Results[Name];
  };
}
