// One commit of a stranger's repository, read from git's objects in a folder that is removed afterwards. Nothing is
// checked out, so no hook, filter or submodule can come into play.

import { mkdtempSync, rmSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { SKILL_FILE } from '../../../agents/forms/skill.js';
import { SkillmineError } from '../../../core/errors.js';
import type { Host } from '../../../core/host.js';
import { asString } from '../../../core/json.js';
import { listFolder, statOf } from '../../../core/system/files.js';
import { gitEnv, killGroup, startProcess } from '../../../core/system/run.js';
import { MINUTE_MS } from '../../../core/time.js';
import { lessonName } from '../../../mine/score/name.js';
import { excerpt } from '../../../text/cut.js';
import { type FrontMatter, splitFrontMatter } from '../../../text/front-matter.js';
import { type Address, withoutCredentials } from './address.js';

export const MAX_SKILL_FILE_BYTES = 100_000;
const MAX_SKILLS = 5000;
const SKILLS_PER_READ = 400;
const TREE_LINE = /^(\d+) \w+ (\w+) +(\d+|-)\t([\s\S]+)$/;

export interface TreeEntry {
  mode: string;
  object: string;
  size: number;
  path: string;
}

export interface Snapshot {
  commit: string;
  entries: TreeEntry[];
  read(entries: TreeEntry[]): Promise<Buffer[]>;
}

export interface ListedSkill extends FrontMatter {
  name: string;
  /** Empty for the top of the repository. */
  folder: string;
}

const TIMEOUT_MS = MINUTE_MS;
const MAX_DOWNLOAD_BYTES = 256 << 20;
const MAX_OUTPUT_BYTES = 48 << 20;
const WATCH_EVERY_MS = 100;
const REASON_CHARS = 300;
const SETTINGS = [
  `core.hooksPath=${devNull}`,
  'core.fsmonitor=false',
  'credential.interactive=false',
  'gc.auto=0',
  'maintenance.auto=false',
  // What arrives stays in one pack, whose size can be watched.
  'fetch.unpackLimit=1',
];
const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
  // The transports that run no command of the URL's choosing.
  GIT_ALLOW_PROTOCOL: 'https:http:ssh:git:file',
};

export interface FetchLimits {
  timeoutMs?: number | undefined;
  maxDownloadBytes?: number | undefined;
  signal?: AbortSignal | undefined;
}

type Git = (args: string[], input?: string) => Promise<Buffer>;

/** `revision` is a commit, a tag or a branch. */
export async function withSnapshot<T>(
  host: Host,
  address: Address,
  { revision = 'HEAD', ...limits }: FetchLimits & { revision?: string | undefined },
  use: (snapshot: Snapshot) => Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'skillmine-git-'));
  const git = createGit(host, folder, address, limits);
  try {
    await git(['init', '--quiet', '--bare', '--template=']);
    await git(['fetch', '--quiet', '--depth=1', '--no-tags', '--no-recurse-submodules', '--', address.url, revision]);
    const commit = (await git(['rev-parse', '--verify', 'FETCH_HEAD^{commit}'])).toString().trim();
    const entries = parseTree(await git(['ls-tree', '-r', '-l', '-z', commit]));
    const read = async (wanted: TreeEntry[]): Promise<Buffer[]> =>
      splitObjects(await git(['cat-file', '--batch'], wanted.map(({ object }) => `${object}\n`).join('')), wanted);
    return await use({ commit, entries, read });
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Every folder with a SKILL.md, the least deep first. One that is a link, or too large, is known by its name only. */
export async function skillsIn({ entries, read }: Snapshot): Promise<ListedSkill[]> {
  const depth = ({ path }: TreeEntry): number => path.split('/').length;
  const found = entries.filter(({ path }) => posix.basename(path) === SKILL_FILE).sort((a, b) => depth(a) - depth(b));
  if (found.length > MAX_SKILLS) throw new SkillmineError(`The repository holds more than ${MAX_SKILLS} skills.`);
  const skills: ListedSkill[] = [];
  for (let start = 0; start < found.length; start += SKILLS_PER_READ) {
    const batch = found.slice(start, start + SKILLS_PER_READ);
    const readable = batch.filter((entry) => isPlainFile(entry) && entry.size <= MAX_SKILL_FILE_BYTES);
    const texts = await read(readable);
    for (const entry of batch) {
      const parts = splitFrontMatter(texts[readable.indexOf(entry)]?.toString() ?? '');
      const folder = entry.path.slice(0, -SKILL_FILE.length).replace(/\/$/, '');
      skills.push({ ...parts, folder, name: lessonName(asString(parts.fields.name) || posix.basename(folder), '') });
    }
  }
  return skills;
}

export function isPlainFile({ mode }: TreeEntry): boolean {
  return mode.startsWith('100');
}

function parseTree(output: Buffer): TreeEntry[] {
  return output
    .toString()
    .split('\0')
    .flatMap((line) => {
      const [, mode = '', object = '', size, path] = TREE_LINE.exec(line) ?? [];
      return path ? [{ mode, object, size: Number(size) || 0, path }] : [];
    });
}

/** Each is a line about the object, its bytes, and a line feed. */
function splitObjects(output: Buffer, entries: TreeEntry[]): Buffer[] {
  let position = 0;
  return entries.map(({ size }) => {
    const start = output.indexOf('\n', position) + 1;
    position = start + size + 1;
    return output.subarray(start, start + size);
  });
}

/** `folder` is the bare repository. The time limit covers all the calls together. */
function createGit(host: Host, folder: string, { shown }: Address, limits: FetchLimits): Git {
  const { timeoutMs = TIMEOUT_MS, maxDownloadBytes = MAX_DOWNLOAD_BYTES, signal } = limits;
  const deadline = performance.now() + timeoutMs;
  const env = { ...gitEnv(host.env), ...NO_PROMPTS, GIT_DIR: folder };
  const failure = (reason: string): Error => new SkillmineError(`Cannot fetch ${shown}: ${reason}.`);
  const reasonToStop = (): string | null => {
    if (signal?.aborted) return 'it was interrupted';
    if (performance.now() > deadline) return `git took more than ${timeoutMs / 1000} s`;
    return downloaded(folder) > maxDownloadBytes ? `it is over ${maxDownloadBytes >> 20} MiB` : null;
  };

  return async (args, input = '') => {
    const child = startProcess(env, 'git', [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args], {
      cwd: folder,

      input,
      encoding: 'buffer',
      stripFinalNewline: false,
      maxBuffer: MAX_OUTPUT_BYTES,

      // In a session of its own, ssh finds no terminal to ask on, and git's helpers can be ended with it.
      detached: process.platform !== 'win32',
    });
    let stopped: string | null = null;
    const watch = setInterval(() => {
      stopped ??= reasonToStop();
      if (stopped && child.pid) killGroup(child.pid);
    }, WATCH_EVERY_MS);
    const result = await child.finally(() => clearInterval(watch));
    stopped ??= reasonToStop();
    if (stopped) throw failure(stopped);
    if (!result.failed) return Buffer.from(result.stdout);
    if (result.code === 'ENOENT') throw failure('git is not installed, or not on the PATH');
    if (result.isMaxBuffer) throw failure('it holds too many files');
    const said = Buffer.from(result.stderr ?? []).toString() || `git failed (${result.code ?? result.exitCode})`;
    throw failure(excerpt(withoutCredentials(said), REASON_CHARS).replace(/\.$/, ''));
  };
}

function downloaded(folder: string): number {
  const packs = join(folder, 'objects', 'pack');
  return listFolder(packs).reduce((sum, name) => sum + (statOf(join(packs, name))?.size ?? 0), 0);
}
