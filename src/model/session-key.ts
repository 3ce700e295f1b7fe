export function sessionKey({ agent, session }: { agent: string; session: string }): string {
  return `${agent}\0${session}`;
}
