import type { Evidence } from '../../state/generated/candidate.js';

export function sessionKey({ agent, session }: { agent: string; session: string }): string {
  return `${agent}\0${session}`;
}

export function countSessions(places: { agent: string; session: string }[]): number {
  return new Set(places.map(sessionKey)).size;
}

export function countSessionsIn(evidence: Evidence[]): number {
  return new Set(evidence.map(({ agent, session_id: session }) => sessionKey({ agent, session }))).size;
}
