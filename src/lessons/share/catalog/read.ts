// The lessons of a catalog, as they stand in a folder or at a commit. Nothing here is trusted.

import { isUtf8 } from 'node:buffer';
import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { CatalogEntry } from '../../../../state/generated/catalog.js';
import type { Lesson, SkillFile } from '../../../../state/generated/lesson.js';
import { SKILL_FILE } from '../../../agents/forms/skill.js';
import { FORMS } from '../../../agents/forms/table.js';
import type { TextFields } from '../../../core/candidate.js';
import { SkillmineError } from '../../../core/errors.js';
import type { Host } from '../../../core/host.js';
import { asObject, asString } from '../../../core/json.js';
import { bytesOf, hasHash } from '../../../store/changes.js';
import { excerpt } from '../../../text/cut.js';
import { splitFrontMatter } from '../../../text/front-matter.js';
import { paragraphs, renderInFull } from '../../../text/render.js';
import { applyEdits, checkEdits } from '../../review/edits.js';
import type { Address } from '../discover/address.js';
import {
  type FetchLimits,
  isPlainFile,
  MAX_SKILL_FILE_BYTES,
  type Snapshot,
  type TreeEntry,
  withSnapshot,
} from '../discover/repository.js';
import { readSkillFiles } from '../discover/skill-files.js';
import { folderOfEntry, isEntry, MANIFEST, parseManifest, textFileOf } from './manifest.js';

const MAX_MANIFEST_BYTES = 8 << 20;
const MAX_LESSONS = 1000;
const NAME_CHARS = 64;
/** Skipped when a catalog is read from a folder: .git, and what file managers leave behind. */
const CLUTTER = /^(?:\.git|\.DS_Store|Thumbs\.db)$/;

export interface SharedLesson extends Pick<Lesson, 'files' | 'memory'> {
  entry: CatalogEntry;
  text: TextFields;
  /** Its folder in the repository. */
  path: string;
  /** Its files are as their author exported them. */
  isAsExported: boolean;
}

interface FetchedCatalog {
  /** Empty for a folder, which is read as it stands. */
  commit: string;
  lessons: SharedLesson[];
  refused: { id: string; name: string; reason: string }[];
}

export function fetchCatalog(host: Host, address: Address, limits: FetchLimits): Promise<FetchedCatalog> {
  const read = (snapshot: Snapshot): Promise<FetchedCatalog> => readCatalog(snapshot, address.shown);
  return existsSync(join(address.url, MANIFEST))
    ? read(snapshotOfFolder(address.url))
    : withSnapshot(host, address, limits, read);
}

async function readCatalog(snapshot: Snapshot, place: string): Promise<FetchedCatalog> {
  const [manifest] = snapshot.entries
    .filter((file) => posix.basename(file.path) === MANIFEST && isPlainFile(file))
    .sort((a, b) => a.path.length - b.path.length);
  if (!manifest)
    throw new SkillmineError(`${place} has no ${MANIFEST}. For a single skill, use "skillmine discover add".`);
  const tooLarge = new SkillmineError(
    `${place} is too large: the limits are ${MAX_LESSONS} lessons and ${MAX_MANIFEST_BYTES >> 20} MiB of ${MANIFEST}.`,
  );
  if (manifest.size > MAX_MANIFEST_BYTES) throw tooLarge;
  const [bytes] = await snapshot.read([manifest]);
  const entries = parseManifest(bytes as Buffer, `${place}/${manifest.path}`);
  if (entries.length > MAX_LESSONS) throw tooLarge;

  const fetched: FetchedCatalog = { commit: snapshot.commit, lessons: [], refused: [] };
  for (const entry of entries) {
    try {
      if (!isEntry(entry))
        throw new SkillmineError(`Its entry in ${MANIFEST} is not valid, or needs a newer skillmine.`);
      if (fetched.lessons.some((each) => each.entry.id === entry.id))
        throw new SkillmineError(`It is in ${MANIFEST} twice.`);
      fetched.lessons.push(
        await readLesson(snapshot, entry, posix.join(posix.dirname(manifest.path), folderOfEntry(entry))),
      );
    } catch (error) {
      if (!(error instanceof SkillmineError)) throw error;
      const { id, name } = asObject(entry);
      fetched.refused.push({ id: asString(id), name: excerpt(asString(name), NAME_CHARS), reason: error.message });
    }
  }
  return fetched;
}

async function readLesson(snapshot: Snapshot, entry: CatalogEntry, path: string): Promise<SharedLesson> {
  const { name, form = 'skill', title = name, trigger = '', description, tags, check, response_guard, memory } = entry;
  const { isFolder } = FORMS[form];
  const main = isFolder ? SKILL_FILE : textFileOf(entry);
  const files = isFolder
    ? await readSkillFiles(snapshot, { name, folder: path })
    : await readTextFile(snapshot, path, main);
  const content = files
    .find((file) => file.path === main)
    ?.content.replace(/^\ufeff/, '')
    .replaceAll('\r\n', '\n');
  if (content === undefined) throw new SkillmineError(`${path}/${main} is missing, or is not a plain text file.`);

  const listed: TextFields = { name, title, description, trigger, body: content.trim(), tags, check, response_guard };
  const found = isFolder ? textOfSkill(listed, content) : listed;
  const text = applyEdits(found, checkEdits({ ...found, description: found.description || found.title }));
  // A SKILL.md that holds more than the fields do is installed as it is.
  const kept = files.filter((file) => file.path !== main || (isFolder && renderInFull(text) !== content));
  const isAsExported = files.every((file) => hasHash(bytesOf(file) as Buffer, entry.files[file.path]));
  return { entry, text, memory, files: kept.length > 0 ? kept : undefined, path, isAsExported };
}

/** The file has the last word, since a teammate may have edited it. Its heading and trigger are not part of the body. */
function textOfSkill(listed: TextFields, content: string): TextFields {
  const { fields, body } = splitFrontMatter(content);
  const opening = `${paragraphs({ ...listed, body: '' }, '#').join('\n\n')}\n\n`;
  const description = asString(fields.description) || listed.description;
  if (body.startsWith(opening)) return { ...listed, description, body: body.slice(opening.length) };
  return { ...listed, description, body, title: /^# +(.+)/.exec(body)?.[1] ?? listed.title };
}

async function readTextFile({ entries, read }: Snapshot, folder: string, name: string): Promise<SkillFile[]> {
  const found = entries.filter((file) => file.path === `${folder}/${name}` && isPlainFile(file));
  if (found.some(({ size }) => size > MAX_SKILL_FILE_BYTES))
    throw new SkillmineError(`${folder}/${name} is over ${MAX_SKILL_FILE_BYTES} bytes.`);
  return (await read(found)).filter((bytes) => isUtf8(bytes)).map((bytes) => ({ path: name, content: String(bytes) }));
}

/** Links are listed as git lists them, and never followed. */
function snapshotOfFolder(root: string): Snapshot {
  const list = (path: string): TreeEntry[] => {
    const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
    if (!stats || CLUTTER.test(posix.basename(path))) return [];
    if (stats.isDirectory())
      return readdirSync(join(root, path))
        .sort()
        .flatMap((name) => list(`${path}/${name}`));
    const mode = !stats.isFile() ? '120000' : stats.mode & 0o100 ? '100755' : '100644';
    return [{ mode, object: path, size: stats.size, path }];
  };
  const tops = [MANIFEST, 'projects', ...Object.values(FORMS).map(({ plural }) => plural.toLowerCase())];
  return {
    commit: '',
    entries: tops.flatMap(list),
    read: async (wanted) => wanted.map(({ object }) => readFileSync(join(root, object))),
  };
}
