import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { UsageError } from '../core/errors.js';
import type { Json } from '../core/json.js';

/** A JSON object as people save it: with comments, trailing commas or a byte-order mark. */
export function parseSettings(bytes: Uint8Array): Json {
  const text = decodeText(bytes);
  // An editor that is halfway through saving leaves the file empty.
  if (text.trim() === '') throw new UsageError('the file is empty. For no settings, write {} in it.');
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const what = printParseErrorCode(error.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    const hint = what.includes('escape') || what.includes('unicode') ? ' Write each \\ twice.' : '';
    throw new UsageError(`line ${lineAt(text, error.offset)} is not valid JSON: ${what}.${hint}`);
  }
  if (!tree) return {};
  if (tree.type !== 'object') throw new UsageError(`expected a JSON object in { }, and found ${tree.type}.`);
  refuseDuplicateKeys(tree, text);
  return getNodeValue(tree);
}

/** The text of a file that a person wrote, without its byte-order mark. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch (error) {
    throw new UsageError('the file is not UTF-8 text. Save it again as UTF-8.', { cause: error });
  }
}

export function nodeAt(text: string, path: string[]): Node | undefined {
  const root = parseTree(text, [], { allowTrailingComma: true });
  return root && findNodeAtLocation(root, path);
}

/** The second of two "exclude_projects" would silently drop the first. */
function refuseDuplicateKeys(object: Node, text: string): void {
  const seen = new Set<unknown>();
  for (const property of object.children ?? []) {
    const key: unknown = property.children?.[0]?.value;
    if (seen.has(key))
      throw new UsageError(`"${key}" is given again on line ${lineAt(text, property.offset)}. Keep one.`);
    seen.add(key);
  }
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}
