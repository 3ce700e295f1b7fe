import { existsSync, readdirSync, rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Connection, OwnFile, SettingsNote } from '../../state/generated/connection.js';
import type { Agent } from '../model/agent.js';
import type { Connector } from '../model/connector.js';
import { codeOf, messageOf, SkillmineError, UsageError } from '../model/errors.js';
import type { Workspace } from '../model/workspace.js';
import { applyChange, type Change, ConflictError, checkChange, hashOf, readInside } from '../store/changes.js';
import { dropConnection, readConnection, saveConnection } from '../store/connections.js';
import { commandLine, hookArgv, type Program } from './command.js';
import { planListing, planUnlisting } from './listing.js';
import { listOwnFiles, type WantedFile } from './own-files.js';
import { planAddingHooks, planRemovingHooks } from './settings-file.js';

/** No config, so that a faulty one cannot stand in the way of disconnecting. */
type Setting = Pick<Workspace, 'host' | 'paths' | 'agents'>;

export interface Wiring {
  agent: string;
  title: string;
  /** Files that were written or removed. */
  changed: string[];
  /** Files that are in skillmine's places but not as it wrote them, and were left alone. */
  kept: string[];
  notice: string | null;
  /** Why it failed, if it did. */
  problem: string | null;
}

type Outcome = Pick<Wiring, 'changed' | 'kept' | 'notice'>;

/** With no names, every agent that is found. A fault with one agent does not stop the others. */
export function connectAgents(setting: Setting, program: Program, names: string[] = []): Promise<Wiring[]> {
  const isFound = ({ install }: Agent): boolean => install !== undefined && existsSync(install.home(setting.host));
  const agents = chooseAgents(setting, names).filter((agent) => names.length > 0 || isFound(agent));
  return forEach(agents, (name, connector) => connect(setting, program, name, connector));
}

/** With no names, every agent. */
export function disconnectAgents(setting: Setting, program: Program, names: string[] = []): Promise<Wiring[]> {
  return forEach(chooseAgents(setting, names), (name, connector) => disconnect(setting, program, name, connector));
}

function connect(setting: Setting, program: Program, agent: string, connector: Connector): Outcome {
  const connection = readConnection(setting.paths, agent);
  const wanted = listOwnFiles(setting, program, agent, connector);
  // A file that an earlier version shipped goes. One under another CLAUDE_CONFIG_DIR stays until `disconnect`.
  const dropped = connection.files.filter(
    ({ root, path }) => wanted.some((file) => file.root === root) && !wanted.some((file) => file.path === path),
  );
  const { changes, kept } = planFiles(
    [...wanted, ...dropped.map((file) => ({ ...file, content: null }))],
    connection,
    wanted,
  );
  const { hooks, extension } = connector;
  // After the files, so that no setting names one that is not there yet.
  if (hooks) {
    const command = commandLine(hookArgv(setting, program, agent), program.platform);
    changes.push(...planAddingHooks(noteOn(connection, hooks.file(setting.host)), hooks, command));
  } else if (extension?.listing) {
    const note = noteOn(connection, extension.listing.file(setting.host));
    changes.push(...planListing(note, extension.listing.item(extension.file(setting.host))));
  }
  for (const change of changes) checkChange(change);
  const written = wanted.filter(({ path }) => !kept.includes(path)).map(ownFileOf);
  const others = connection.files.filter(
    (file) => !dropped.includes(file) && !written.some(({ path }) => path === file.path),
  );
  const folders = [...new Set([...connection.folders, ...changes.flatMap(({ root }) => missingFolders(root))])];
  // Noted first, with the old hashes and the new, so that after a crash every file is still known as skillmine's.
  saveConnection(setting.paths, agent, { ...connection, folders, files: [...connection.files, ...written] });
  for (const change of changes) applyChange(change);
  saveConnection(setting.paths, agent, { ...connection, folders, files: [...others, ...written] });
  return { changed: changes.map(({ path }) => path), kept, notice: connector.notice };
}

function disconnect(setting: Setting, program: Program, agent: string, connector: Connector): Outcome {
  const connection = readConnection(setting.paths, agent);
  const wanted = listOwnFiles(setting, program, agent, connector);
  const places = new Map([...wanted, ...connection.files].map((file) => [file.path, { ...file, content: null }]));
  const { changes, kept } = planFiles([...places.values()], connection, wanted);
  const settings = connector.hooks ?? connector.extension?.listing;
  if (settings) noteOn(connection, settings.file(setting.host));
  // Two notes may lead to one file, and the earlier one knows what it was like.
  const planned = connection.settings.flatMap(connector.hooks ? planRemovingHooks : planUnlisting);
  const edits = new Map(planned.reverse().map((change) => [change.path, change]));
  changes.unshift(...edits.values());
  for (const change of changes) applyChange(change);
  for (const folder of connection.folders.toSorted((a, b) => b.length - a.length)) {
    if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
  }
  dropConnection(setting.paths, agent);
  const edited = kept.filter((path) => connection.files.some((own) => own.path === path));
  return { changed: changes.map(({ path }) => path), kept: edited, notice: null };
}

/** A file is skillmine's to change only while it holds what skillmine wrote, or would write. */
function planFiles(
  targets: Pick<Change, 'root' | 'path' | 'content'>[],
  connection: Connection,
  wanted: WantedFile[],
): { changes: Change[]; kept: string[] } {
  const known = [...connection.files, ...wanted.map(ownFileOf)];
  const changes: Change[] = [];
  const kept: string[] = [];
  for (const { root, path, content } of targets) {
    try {
      const expected = hashOf(readInside(root, path));
      if (expected === hashOf(content === null ? null : Buffer.from(content))) continue;
      const isOwn = expected === null || known.some((file) => file.path === path && file.hash === expected);
      if (isOwn) changes.push({ root, path, expected, content });
      else kept.push(path);
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error;
      kept.push(path);
    }
  }
  return { changes, kept };
}

function noteOn(connection: Connection, path: string): SettingsNote {
  const note = connection.settings.find((each) => each.path === path) ?? { path, created: false, added: [], blank: {} };
  if (!connection.settings.includes(note)) connection.settings.push(note);
  return note;
}

function ownFileOf({ root, path, content }: WantedFile): OwnFile {
  return { root, path, hash: hashOf(Buffer.from(content)) ?? '' };
}

function missingFolders(folder: string): string[] {
  return existsSync(folder) || dirname(folder) === folder ? [] : [folder, ...missingFolders(dirname(folder))];
}

function chooseAgents({ agents }: Setting, names: string[]): Agent[] {
  const connectable = agents.filter((agent) => agent.connector);
  const chosen = names.map((typed) => {
    // People type the name of the agent's own command.
    const name = typed.toLowerCase().replaceAll('-', '_');
    const agent = connectable.find((each) => each.name === name || each.name.startsWith(`${name}_`));
    if (agent) return agent;
    throw new UsageError(`"${typed}" is not one of ${connectable.map((each) => each.name).join(', ')}.`);
  });
  return names.length > 0 ? [...new Set(chosen)] : connectable;
}

async function forEach(agents: Agent[], work: (name: string, connector: Connector) => Outcome): Promise<Wiring[]> {
  const wirings: Wiring[] = [];
  for (const { name: agent, title, connector } of agents) {
    try {
      if (connector) wirings.push({ agent, title, ...work(agent, await connector()), problem: null });
    } catch (error) {
      if (!(error instanceof SkillmineError) && !codeOf(error)) throw error;
      wirings.push({ agent, title, changed: [], kept: [], notice: null, problem: messageOf(error) });
    }
  }
  return wirings;
}
