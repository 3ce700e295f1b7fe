import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { codeOf, SkillmineError } from '../core/errors.js';
import type { Workspace } from '../core/workspace.js';
import { createApp } from './app.js';

const ADDRESS = '127.0.0.1';
/** A browser remembers the theme by origin, so the same port is used whenever it is free. */
const USUAL_PORT = 7645;
const KEY_BYTES = 24;

interface PageServer {
  url: string;
  /** A link that works once. */
  ticketUrl: string;
  close(): void;
}

export async function servePage(openWorkspace: () => Workspace, port?: number): Promise<PageServer> {
  const keys = { token: randomBytes(KEY_BYTES).toString('hex'), ticket: randomBytes(KEY_BYTES).toString('hex') };
  const server = createServer(
    getRequestListener(createApp(openWorkspace, keys).fetch, { overrideGlobalObjects: false }),
  );
  try {
    await listen(server, port ?? USUAL_PORT);
  } catch (error) {
    if (port !== undefined) throw explain(error, port);
    await listen(server, 0);
  }
  const base = `http://${ADDRESS}:${(server.address() as AddressInfo).port}/?token=`;
  return {
    url: base + keys.token,
    ticketUrl: base + keys.ticket,
    close: () => server.close().closeAllConnections(),
  };
}

async function listen(server: Server, port: number): Promise<void> {
  await once(server.listen(port, ADDRESS), 'listening');
}

function explain(error: unknown, port: number): unknown {
  const cause = { EADDRINUSE: 'is already in use', EACCES: 'is not open to this user' }[codeOf(error)];
  if (!cause) return error;
  return new SkillmineError(`Port ${port} ${cause}. Choose another, or leave --port out to get a free one.`, {
    cause: error,
  });
}
