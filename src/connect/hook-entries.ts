// skillmine's entries in the text of an agent's hook settings.

import { findNodeAtLocation, type Node } from 'jsonc-parser';
import type { SettingsNote } from '../../state/generated/connection.js';
import { appendItem, blankInside, removeItem, replaceNode } from '../config/edit-jsonc.js';
import { nodeAt } from '../config/jsonc.js';
import type { HookSettings } from '../model/connector.js';
import { SkillmineError } from '../model/errors.js';
import { HOME_FLAG } from '../model/hook.js';

/** Writes into `note` what `removeHooks` will need to know. */
export function addHooks(original: string, settings: HookSettings, command: string, note: SettingsNote): string {
  let text = original;
  const append = (path: string[], value: unknown, key?: string): void => {
    const container = nodeAt(text, path) as Node;
    const blank = blankInside(text, container);
    if (blank !== null && nodeAt(original, path)) note.blank[path.join('.')] = blank;
    text = appendItem(text, container, value, key);
  };
  for (const [key, value] of Object.entries(settings.required ?? {})) {
    if (nodeAt(text, [key])) continue;
    append([], value, key);
    note.added.push(key);
  }
  if (!expect(text, ['hooks'], 'object')) append([], {}, 'hooks');
  for (const event of settings.events) {
    const [own] = ownHooks(expect(text, ['hooks', event], 'array'));
    const present = own && findNodeAtLocation(own, ['command']);
    // An entry that is there keeps its place, by which Codex knows it, and whatever the user has changed in it.
    if (present) text = present.value === command ? text : replaceNode(text, present, JSON.stringify(command));
    else if (nodeAt(text, ['hooks', event])) append(['hooks', event], settings.entry(command));
    else append(['hooks'], [settings.entry(command)], event);
  }
  return text;
}

export function removeHooks(original: string, note: SettingsNote): string {
  let text = original;
  const tidy = (path: string[]): void => {
    const container = nodeAt(text, path);
    if (!container || blankInside(text, container) === null) return;
    const blank = note.blank[path.join('.')];
    if (blank === undefined && container.parent) text = removeItem(text, container.parent);
    else text = replaceNode(text, container, container.type === 'array' ? `[${blank}]` : `{${blank ?? ''}}`);
  };
  for (const property of nodeAt(text, ['hooks'])?.children ?? []) {
    const path = ['hooks', String(property.children?.[0]?.value)];
    const count = ownHooks(nodeAt(text, path)).length;
    for (let removed = 0; removed < count; removed += 1) {
      const own = ownHooks(nodeAt(text, path))[0] as Node;
      const group = own.parent?.parent?.parent;
      const isAloneInGroup = group?.parent?.type === 'array' && own.parent?.children?.length === 1;
      text = removeItem(text, isAloneInGroup ? group : own);
    }
    if (count > 0) tidy(path);
  }
  if (text === original) return text;
  tidy(['hooks']);
  // Hooks that the user has added since need those keys too.
  for (const key of nodeAt(text, ['hooks'])?.children?.length ? [] : note.added) {
    const property = nodeAt(text, [key])?.parent;
    if (property) text = removeItem(text, property);
  }
  tidy([]);
  return text;
}

/** They stand in an event's list, or in the `hooks` of a group in it. */
function ownHooks(list: Node | undefined): Node[] {
  return (list?.type === 'array' ? (list.children ?? []) : [])
    .flatMap((item) => findNodeAtLocation(item, ['hooks'])?.children ?? item)
    .filter((hook) => String(findNodeAtLocation(hook, ['command'])?.value).includes(` ${HOME_FLAG} `));
}

function expect(text: string, path: string[], type: Node['type']): Node | undefined {
  const node = nodeAt(text, path);
  const name = `"${path.join('.')}"`;
  if (node && node.type !== type)
    throw new SkillmineError(`${name} should be an ${type}, and is of type ${node.type}.`);
  const namesakes = node?.parent?.parent?.children?.filter(({ children }) => children?.[0]?.value === path.at(-1));
  if (namesakes && namesakes.length > 1) throw new SkillmineError(`${name} is given twice. Keep one.`);
  return node;
}
