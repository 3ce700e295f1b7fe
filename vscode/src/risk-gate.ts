import { asObject } from '../../src/core/json.js';
import type { Finding } from '../../src/lessons/review/risks.js';
import type { Send } from './bridge.js';

/**
 * The panel cannot acknowledge risks by itself. Each call is first sent without the acknowledgement, and again with it
 * only after the person has seen skillmine's findings in the editor's own dialog. The request's digest ties both calls
 * to one text.
 */
export function gateRisks(send: Send, confirm: (findings: Finding[]) => Promise<boolean>): Send {
  return async (method, request) => {
    const { acknowledgeRisk: _, ...plain } = asObject(request);
    const answer = await send(method, plain);
    if (!('error' in answer) || answer.error !== 'risky') return answer;
    if (!(await confirm(answer.findings ?? []))) return { error: 'cancelled', message: 'Nothing was written.' };
    return send(method, { ...plain, acknowledgeRisk: true });
  };
}
