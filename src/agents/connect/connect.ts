import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Agent } from '../../core/agent.js';
import type { Connector } from '../../core/connector.js';
import { codeOf, messageOf, SkillmineError, UsageError } from '../../core/errors.js';
import type { Setup } from '../../core/workspace.js';
import { applyAll, removeEmptyFolders, tidyAround } from '../../store/changes.js';
import { dropConnection, readConnection, saveConnection, withConnections } from '../../store/connections.js';
import { hookCommand, type Program } from './command.js';
import { listOwnFiles, ownFileOf, planFiles } from './own-files.js';
import { noteOn, planAddingHooks, planListing, planRemovingHooks, planUnlisting } from './settings-file.js';
import { neededToolHooks } from './tool-hooks.js';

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

type Connectable = Agent & { connector: Connector };
type Outcome = Pick<Wiring, 'changed' | 'kept' | 'notice'>;

/** With no names, every agent that is found. A fault with one agent does not stop the others. */
export function connectAgents(setup: Setup, program: Program, names: string[] = []): Wiring[] {
  const isFound = ({ install }: Agent): boolean => install !== undefined && existsSync(install.home(setup.host));
  const agents = chooseAgents(setup, names).filter((agent) => names.length > 0 || isFound(agent));
  return forEach(setup, agents, (agent) => connect(setup, program, agent));
}

/** With no names, every agent. */
export function disconnectAgents(setup: Setup, program: Program, names: string[] = []): Wiring[] {
  return forEach(setup, chooseAgents(setup, names), (agent) => disconnect(setup, program, agent));
}

function connect(setup: Setup, program: Program, { name: agent, connector }: Connectable): Outcome {
  const { host, paths } = setup;
  const before = readConnection(paths, agent);
  const { unfinished: _, ...connection } = structuredClone(before);
  const tools = neededToolHooks(paths);
  const wanted = listOwnFiles(setup, program, agent, connector, tools);
  // Remove files that only an earlier version shipped. Those under another CLAUDE_CONFIG_DIR stay until `disconnect`.
  const dropped = connection.files.filter(
    ({ root, path }) => wanted.some((file) => file.root === root) && !wanted.some((file) => file.path === path),
  );
  const targets = [...wanted, ...dropped.map((file) => ({ ...file, content: null }))];
  const { changes, kept } = planFiles(targets, connection, wanted);
  const { hooks, extension } = connector;
  // Write the settings last, so that they never name a file that is not there yet.
  if (hooks) {
    const wiring = { command: hookCommand(setup, program, agent), tools };
    changes.push(...planAddingHooks(host, noteOn(connection, hooks.file(host)), hooks, wiring));
  } else if (extension?.listing) {
    const note = noteOn(connection, extension.listing.file(host));
    changes.push(...planListing(note, extension.listing.item(extension.file(host))));
  }
  const written = wanted.filter(({ path }) => !kept.includes(path)).map(ownFileOf);
  const others = connection.files.filter(
    (file) => !dropped.includes(file) && !written.some(({ path }) => path === file.path),
  );
  const created = changes.flatMap(({ root }) => missingFolders(root));
  const folders = [...new Set([...connection.folders, ...created])];
  // Record the old and new hashes before writing, so that after a crash each file is still recognised as skillmine's.
  saveConnection(paths, agent, { ...connection, folders, files: [...connection.files, ...written], unfinished: true });
  applyAll(changes, () => {
    removeEmptyFolders(created);
    if (before.files.length + before.settings.length > 0) saveConnection(paths, agent, before);
    else dropConnection(paths, agent);
  });
  saveConnection(paths, agent, { ...connection, folders, files: [...others, ...written] });
  return { changed: changes.map(({ path }) => path), kept, notice: connector.notice };
}

function disconnect(setup: Setup, program: Program, { name: agent, connector }: Connectable): Outcome {
  const connection = readConnection(setup.paths, agent);
  const wanted = listOwnFiles(setup, program, agent, connector, neededToolHooks(setup.paths));
  const places = new Map([...wanted, ...connection.files].map((file) => [file.path, { ...file, content: null }]));
  const { changes, kept } = planFiles([...places.values()], connection, wanted);
  const noted = connection.settings.map(({ path }) => ({ root: dirname(path), path, content: null }));
  const settings = connector.hooks ?? connector.extension?.listing;
  if (settings) noteOn(connection, settings.file(setup.host));
  // Two notes may name one file through a link. Use the earlier, which records the file's original state.
  const planned = connection.settings.flatMap(connector.hooks ? planRemovingHooks : planUnlisting);
  const edits = new Map(planned.reverse().map((change) => [change.path, change]));
  changes.unshift(...edits.values());
  applyAll(changes);
  // A connect that was killed may have left a file half written beside its place.
  const touched = connection.unfinished ? [...places.values(), ...noted] : [];
  for (const place of touched.filter(({ path }) => !kept.includes(path))) tidyAround({ ...place, expected: null });
  removeEmptyFolders(connection.folders);
  dropConnection(setup.paths, agent);
  const edited = kept.filter((path) => connection.files.some((own) => own.path === path));
  return { changed: changes.map(({ path }) => path), kept: edited, notice: null };
}

function missingFolders(folder: string): string[] {
  return existsSync(folder) || dirname(folder) === folder ? [] : [folder, ...missingFolders(dirname(folder))];
}

function chooseAgents({ agents }: Setup, names: string[]): Connectable[] {
  const connectable = agents.filter((agent): agent is Connectable => agent.connector !== undefined);
  const chosen = names.map((typed) => {
    // People type the name of the agent's own command.
    const name = typed.toLowerCase().replaceAll('-', '_');
    const agent = connectable.find((each) => each.name === name || each.name.startsWith(`${name}_`));
    if (agent) return agent;
    throw new UsageError(`"${typed}" is not one of ${connectable.map((each) => each.name).join(', ')}.`);
  });
  return names.length > 0 ? [...new Set(chosen)] : connectable;
}

function forEach({ paths }: Setup, agents: Connectable[], work: (agent: Connectable) => Outcome): Wiring[] {
  return agents.map((agent) => {
    const named = { agent: agent.name, title: agent.title };
    try {
      return { ...named, ...withConnections(paths, () => work(agent)), problem: null };
    } catch (error) {
      if (!(error instanceof SkillmineError) && !codeOf(error)) throw error;
      return { ...named, changed: [], kept: [], notice: null, problem: messageOf(error) };
    }
  });
}
