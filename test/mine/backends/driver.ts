// One call from a process of its own: `node driver.mjs '{"name": ..., "config": ..., "request": ...}'`.
import { createBackend } from '../../../src/mine/backends/create.js';

const { name, config, request } = JSON.parse(process.argv[2]);
const backend = createBackend(name, { config, env: process.env });
const fault = await backend.check();
process.stdout.write(JSON.stringify({ fault, ...(await backend.complete(request)) }));
