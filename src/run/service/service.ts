import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { SkillmineError } from '../../core/errors.js';
import { whenFree } from '../../core/system/busy.js';
import { runTool } from '../../core/system/run.js';
import { describeLaunch, listWithheld } from './launch.js';
import { launchd } from './launchd.js';
import { schtasks } from './schtasks.js';
import { MARKER, type ServiceKind, type ServiceSpec, type Supervisor } from './supervisor.js';
import { systemd } from './systemd.js';

export type { ServiceKind, ServiceSpec };

export interface ServiceChange {
  kind: ServiceKind;
  definition: string;
  /** False when there was nothing of skillmine's to uninstall. */
  changed: boolean;
  /** Sentences for the user. */
  notes: string[];
}

export interface ServiceStatus {
  kind: ServiceKind;
  /** The definition's path. */
  definition: string;
  installed: boolean;
  running: boolean;
  /** Something that skillmine did not write has the service's name. */
  foreign: boolean;
  /** What the installed definition holds; null when there is none. */
  launch: { node: string; script: string; intervalSeconds: number | null; env: Record<string, string> } | null;
}

const SUPERVISORS: Record<ServiceKind, Supervisor> = { launchd, systemd, schtasks };

export function renderService(kind: ServiceKind, spec: ServiceSpec): string {
  return SUPERVISORS[kind].render(describeLaunch(kind, spec), spec);
}

/** Writes the definition and starts it. Run again, it replaces the definition and restarts the loop. */
export async function installService(spec: ServiceSpec): Promise<ServiceChange> {
  const { kind, supervisor, definition, foreign } = await inspect(spec);
  if (foreign) throw new SkillmineError(`${describeForeign(kind, definition)} Remove or rename it, then try again.`);
  const text = renderService(kind, spec);
  const obstacle = await findObstacle(supervisor, spec);
  if (obstacle !== undefined) {
    throw new SkillmineError(
      `${kind} cannot be used here (${obstacle}). Run \`skillmine --loop\` under another supervisor, or \`skillmine\` from a scheduler such as cron.`,
    );
  }
  mkdirSync(dirname(definition), { recursive: true, mode: 0o700 });
  const { encoding } = supervisor;
  const marked = encoding === 'utf16le' ? `\ufeff${text}` : text;
  whenFree(() => writeFileAtomic.sync(definition, marked, { encoding, mode: 0o600 }));
  const notes = await supervisor.start(spec);
  const withheld = listWithheld(spec.host.env).join(', ');
  if (withheld) {
    notes.push(
      `The service does not get ${withheld}, as a definition must hold no secret. If mining needs that, log the CLI in, or use llm.access_token_file.`,
    );
  }
  return { kind, definition, changed: true, notes };
}

/** Stops the loop and removes the definition. Having nothing to remove is no error. */
export async function uninstallService(spec: ServiceSpec): Promise<ServiceChange> {
  const { kind, supervisor, definition, foreign, text } = await inspect(spec);
  if (foreign) return { kind, definition, changed: false, notes: [describeForeign(kind, definition)] };
  const notes: string[] = [];
  if (text !== undefined) {
    const obstacle = await findObstacle(supervisor, spec);
    if (obstacle === undefined) await supervisor.stop(spec);
    else notes.push(`${kind} could not be reached (${obstacle}). A loop that is running goes on until you log out.`);
  }
  // A task that was deleted by hand leaves the file that it was registered from.
  const hasFile = readDefinition(definition, supervisor)?.includes(MARKER) ?? false;
  if (hasFile) {
    rmSync(definition);
    await supervisor.forget?.(spec);
  }
  return { kind, definition, changed: hasFile || text !== undefined, notes };
}

export async function serviceStatus(spec: ServiceSpec): Promise<ServiceStatus> {
  const { kind, supervisor, definition, foreign, text } = await inspect(spec);
  if (foreign || text === undefined)
    return { kind, definition, foreign, installed: false, running: false, launch: null };
  const { argv, env } = supervisor.parse(text);
  const [node = '', script = '', , seconds] = argv;
  const launch = { node, script, intervalSeconds: Number(seconds) || null, env };
  return { kind, definition, foreign, installed: true, running: await supervisor.isRunning(spec), launch };
}

interface Installation {
  kind: ServiceKind;
  supervisor: Supervisor;
  definition: string;
  text: string | undefined;
  foreign: boolean;
}

async function inspect(spec: ServiceSpec): Promise<Installation> {
  const kind = spec.platform === 'darwin' ? 'launchd' : spec.platform === 'win32' ? 'schtasks' : 'systemd';
  const supervisor = SUPERVISORS[kind];
  const definition = await supervisor.locate(spec);
  const file = readDefinition(definition, supervisor);
  const text = supervisor.query ? await supervisor.query(spec) : file;
  const foreign = [text, file].some((found) => found !== undefined && !found.includes(MARKER));
  return { kind, supervisor, definition, text, foreign };
}

/** Why the manager cannot be used, or undefined. */
async function findObstacle(
  { probe: [tool, ...args] }: Supervisor,
  { host }: ServiceSpec,
): Promise<string | undefined> {
  const { ok, reason } = await runTool(host.env, tool, args);
  return ok ? undefined : reason;
}

/** A broken link, or one to /dev/null (a masked unit), reads as empty: it is somebody's, and not skillmine's. */
function readDefinition(path: string, { encoding }: Supervisor): string | undefined {
  const entry = lstatSync(path, { throwIfNoEntry: false });
  if (!entry) return undefined;
  return existsSync(path) && !entry.isDirectory() ? readFileSync(path, encoding) : '';
}

function describeForeign(kind: ServiceKind, definition: string): string {
  const what = kind === 'schtasks' ? `The scheduled task of skillmine's name, or ${definition},` : definition;
  return `${what} was not written by skillmine, and is left as it is.`;
}
