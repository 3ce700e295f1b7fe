// One commit of a repository, read from git's objects in a folder that is removed afterwards.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { SKILL_FILE } from '../../../agents/forms/skill.js';
import { SkillmineError } from '../../../core/errors.js';
import type { Host } from '../../../core/host.js';
import { asString } from '../../../core/json.js';
import { lessonName } from '../../../mine/score/name.js';
import { type FrontMatter, splitFrontMatter } from '../../../text/front-matter.js';
import type { Address } from './address.js';
import { createGit, type Limits } from './git.js';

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

/** `revision` is a commit, a tag or a branch. */
export async function withSnapshot<T>(
  host: Host,
  address: Address,
  { revision = 'HEAD', ...limits }: Limits & { revision?: string | undefined },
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
