import { asObject } from '../../src/model/json.js';
import type { Finding } from '../../src/review/outputs.js';
import type { Send } from './bridge.js';

/**
 * The panel's own word acknowledges nothing. Each call goes without it, and goes again with it only after the
 * person has seen what skillmine itself found. The digest in the request binds both tries to one text.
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
