// catalog.json, and where in a catalog each lesson's files are.

import { type Catalog, type CatalogEntry, validateCatalog } from '../../../../state/generated/catalog.js';
import { decodeText } from '../../../config/jsonc.js';
import { asList, asObject, parseJson } from '../../../core/json.js';
import { ConflictError } from '../../../store/changes.js';
import { NewerFormatError } from '../../../store/database.js';

export const MANIFEST = 'catalog.json';

/** The entries, which are yet to be checked with `isEntry`. `place` names the file in messages. */
export function parseManifest(bytes: Buffer, place: string): unknown[] {
  const { v, skills, lessons } = asObject(parseJson(decodeText(bytes)));
  if (Number(v) > 1) throw new NewerFormatError(place);
  if (v === 1 && Array.isArray(skills)) return [...skills, ...asList(lessons)];
  throw new ConflictError(`${place} is not a skillmine catalog, or has a merge conflict. Nothing was changed.`);
}

export function isEntry(entry: unknown): entry is CatalogEntry {
  return validateCatalog({ v: 1, skills: [entry] });
}

export function renderManifest(entries: CatalogEntry[]): string {
  const sorted = entries.toSorted((a, b) => (`${a.name} ${a.folder}` < `${b.name} ${b.folder}` ? -1 : 1));
  const lessons = sorted.filter(({ folder }) => folder);
  const catalog: Catalog = {
    v: 1,
    skills: sorted.filter(({ folder }) => !folder),
    ...(lessons.length > 0 && { lessons }),
  };
  return `${JSON.stringify(catalog, null, 2)}\n`;
}

export function folderOfEntry({ folder, name }: Pick<CatalogEntry, 'folder' | 'name'>): string {
  return folder ?? `skills/${name}`;
}

/** For the forms that are one file. */
export function textFileOf({ name }: Pick<CatalogEntry, 'name'>): string {
  return `${name}.md`;
}
