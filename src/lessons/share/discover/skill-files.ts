// Takes one skill's files out of a repository, or refuses the skill as a whole.

import { isUtf8 } from 'node:buffer';
import type { SkillFile } from '../../../../state/generated/lesson.js';
import { SKILL_FILE } from '../../../agents/forms/skill.js';
import { SkillmineError } from '../../../core/errors.js';
import { excerpt } from '../../../text/cut.js';
import { isPlainFile, type ListedSkill, MAX_SKILL_FILE_BYTES, type Snapshot, type TreeEntry } from './repository.js';

/** Every revision of a skill is kept whole in the journals. */
const MAX_BYTES = 1 << 20;
const MAX_FILES = 100;
const MAX_PATH_BYTES = 200;
const LINK_MODE = '120000';
/** Parts that leave the folder, or mean something to git or to Windows, and characters that disguise a name. */
const UNSAFE_PART = /^$|[. ]$|^\.git$|^git~\d$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)|[\\:*?"<>|\p{C}\ufffd]/iu;
/** With these, an agent loads the folder as a plugin or a project, with hooks and servers of its own. */
const AGENT_SETTINGS = /^\.(?:claude|codex|cursor)(?:-plugin)?$|^\.mcp\.json$/i;
/** The only files that need not be text. The lint cannot read a program or an archive. */
const MEDIA = /\.(?:png|jpe?g|gif|webp|ico|pdf|ttf|otf|woff2?)$/i;

export async function readSkillFiles(
  snapshot: Snapshot,
  { name, folder }: Pick<ListedSkill, 'name' | 'folder'>,
): Promise<SkillFile[]> {
  const refuse = (reason: string): never => {
    throw new SkillmineError(`The skill ${name} was refused: ${reason}. It was not queued.`);
  };
  const prefix = folder && `${folder}/`;
  const entries = snapshot.entries
    .filter(({ path }) => path.startsWith(prefix))
    .map((entry) => ({ ...entry, path: entry.path.slice(prefix.length) }));
  if (entries.length > MAX_FILES) refuse(`it has ${entries.length} files, and the limit is ${MAX_FILES}`);
  if (entries.reduce((sum, { size }) => sum + size, 0) > MAX_BYTES) refuse(`it is over ${MAX_BYTES >> 20} MiB`);
  for (const entry of entries) {
    const fault = faultOf(entry, entries);
    if (fault) refuse(`"${excerpt(entry.path, MAX_PATH_BYTES)}" ${fault}`);
  }

  const contents = await snapshot.read(entries);
  return entries.map(({ path, mode }, index): SkillFile => {
    const bytes = contents[index] as Buffer;
    if (isUtf8(bytes) && !bytes.includes(0))
      return { path, content: bytes.toString(), ...(mode.endsWith('755') && { executable: true }) };
    if (!MEDIA.test(path)) refuse(`"${path}" is not UTF-8 text, so it cannot be linted`);
    return { path, content: bytes.toString('base64'), encoding: 'base64' };
  });
}

function faultOf(entry: TreeEntry, all: TreeEntry[]): string | null {
  const { path, mode, size } = entry;
  const parts = path.split('/');
  if (!isPlainFile(entry)) return mode === LINK_MODE ? 'is a symbolic link' : 'is a submodule';
  if (Buffer.byteLength(path) > MAX_PATH_BYTES || parts.some((part) => UNSAFE_PART.test(part)))
    return "is not a plain path inside the skill's folder";
  if (parts.some((part) => AGENT_SETTINGS.test(part))) return "would change an agent's settings";
  if (path === SKILL_FILE && size > MAX_SKILL_FILE_BYTES) return `is over ${MAX_SKILL_FILE_BYTES} bytes`;
  // On macOS and Windows the one would replace the other, and the reviewer may have read the wrong one.
  const folded = (text: string): string => `${text.normalize('NFC').toLowerCase()}/`;
  const twin = all.find((other) => other !== entry && folded(other.path).startsWith(folded(path)));
  return twin ? 'has the name of another file or folder, but for case or accents' : null;
}
