// The page and its calls over HTTP. Other sites in the same browser, and other users of the machine, get nothing.
import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { shippedPath } from '../config/paths.js';
import { codeOf, SkillmineError } from '../core/errors.js';
import type { Workspace } from '../core/workspace.js';
import { answerCall } from './api.js';

const ADDRESS = '127.0.0.1';
/** A browser remembers the theme by origin, so the same port is used whenever it is free. */
const USUAL_PORT = 7645;
const KEY_BYTES = 24;
const MAX_REQUEST_BYTES = 1024 * 1024;
/** Allows any port, since a tunnel may forward another, but only loopback names, which stops DNS rebinding. */
const LOOPBACK = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d{1,5})?$/i;
const STATUS = { usage: 400, unknown: 404, conflict: 409, risky: 422 } as const;
const ASSETS = { 'page.js': 'text/javascript', 'page.css': 'text/css', 'icon.svg': 'image/svg+xml' };
const HEADERS = {
  'Content-Security-Policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; '),
  'Cache-Control': 'no-store',
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};

interface PageServer {
  url: string;
  /** A link that works once, for opening the browser: any user of the machine can list a command line. */
  ticketUrl: string;
  close(): void;
}

export async function servePage(openWorkspace: () => Workspace, port?: number): Promise<PageServer> {
  const [token, ticket] = [randomBytes(KEY_BYTES).toString('hex'), randomBytes(KEY_BYTES).toString('hex')];
  const app = createApp(openWorkspace, token, ticket);
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  const listen = (on: number): Promise<unknown> => once(server.listen(on, ADDRESS), 'listening');
  await listen(port ?? USUAL_PORT).catch((cause: unknown) => {
    if (port === undefined) return listen(0);
    const fault = { EADDRINUSE: 'is already in use', EACCES: 'is not open to this user' }[codeOf(cause)];
    if (!fault) throw cause;
    throw new SkillmineError(`Port ${port} ${fault}. Choose another, or leave --port out to get a free one.`, {
      cause,
    });
  });
  const base = `http://${ADDRESS}:${(server.address() as AddressInfo).port}/?token=`;
  return { url: base + token, ticketUrl: base + ticket, close: () => server.close().closeAllConnections() };
}

function createApp(openWorkspace: () => Workspace, token: string, ticket: string): Hono {
  const app = new Hono();
  let isTicketSpent = false;

  app.use(async (context, next) => {
    for (const [name, value] of Object.entries(HEADERS)) context.header(name, value);
    const { host = '', origin } = context.req.header();
    if (!LOOPBACK.test(host)) return context.text('skillmine answers only to 127.0.0.1 and localhost.', 403);
    if (origin !== undefined && origin !== `http://${host}`)
      return context.text('Requests from other sites are refused.', 403);
    return next();
  });

  // No cookie is set, since a cookie goes to every port of a host. A reload is refused here, and the
  // page then carries on with the token that its tab has kept.
  app.get('/', (context) => {
    const given = context.req.query('token') ?? '';
    const redeems = !isTicketSpent && matches(given, ticket);
    isTicketSpent ||= redeems;
    return redeems || matches(given, token) ? context.html(renderShell(token)) : context.html(renderShell(''), 401);
  });

  for (const [name, type] of Object.entries(ASSETS)) {
    const content = readFileSync(shippedPath('dist', 'page', name), 'utf8');
    app.get(`/${name}`, (context) => context.body(content, 200, { 'Content-Type': `${type}; charset=utf-8` }));
  }

  app.use(async (context, next) => {
    if (matches(context.req.header('authorization') ?? '', `Bearer ${token}`)) return next();
    const message = 'Open the link that "skillmine ui" printed. It is new at each start.';
    return context.json({ error: 'refused', message }, 401);
  });

  const limit = bodyLimit({
    maxSize: MAX_REQUEST_BYTES,
    onError: (context) => context.json({ error: 'usage', message: 'A request may have 1 MiB at most.' }, 413),
  });
  app.post('/api/:method', limit, async (context) => {
    const request = await context.req.json().catch(() => null);
    const answer = await answerCall(openWorkspace, context.req.param('method'), request);
    return context.json(answer, 'error' in answer ? (STATUS[answer.error as keyof typeof STATUS] ?? 500) : 200);
  });
  return app;
}

function matches(given: string, secret: string): boolean {
  const hash = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(hash(given), hash(secret));
}

function renderShell(token: string): string {
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="token" content="${token}">
<title>skillmine</title>
<link rel="icon" href="/icon.svg">
<link rel="stylesheet" href="/page.css">
<script src="/page.js" defer></script>
</head>
<body><noscript>This page needs JavaScript. "skillmine review" does the same work in a terminal.</noscript></body>
</html>
`;
}
