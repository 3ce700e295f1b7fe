// skillmine's entries in the text of an agent's hook settings.

import { findNodeAtLocation, type Node } from 'jsonc-parser';
import type { SettingsNote } from '../../../state/generated/connection.js';
import { appendItem, blankInside, removeItem, replaceNode } from '../../config/edit-jsonc.js';
import { nodeAt } from '../../config/jsonc.js';
import type { HookSettings, ToolHook } from '../../core/connector.js';
import { SkillmineError } from '../../core/errors.js';
import { HOME_FLAG } from '../../core/hook.js';

export interface HookWiring {
  command: string;
  tools: ToolHook[];
  /** Change only the tool hooks, and leave the other events as they are. */
  onlyTools?: boolean;
}

/** Writes into `note` what `removeHooks` will need to know. */
export function addHooks(original: string, settings: HookSettings, wiring: HookWiring, note: SettingsNote): string {
  const { command, tools, onlyTools } = wiring;
  const events = settings.events.filter(({ tool }) => (tool ? tools.includes(tool) : !onlyTools));
  const unneeded = settings.events.filter(({ tool }) => tool && !tools.includes(tool));
  let text = unneeded.reduce((rest, { name }) => removeEvent(rest, name, note), original);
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
  for (const hooked of events) {
    const event = hooked.name;
    const [own] = ownHooks(expect(text, ['hooks', event], 'array'));
    const present = own && findNodeAtLocation(own, ['command']);
    // Update an existing entry in place: Codex ties its trust to the position, and the user may have edited it.
    if (present) text = present.value === command ? text : replaceNode(text, present, JSON.stringify(command));
    else if (nodeAt(text, ['hooks', event])) append(['hooks', event], settings.entry(command, hooked));
    else append(['hooks'], [settings.entry(command, hooked)], event);
  }
  return text;
}

export function removeHooks(original: string, note: SettingsNote): string {
  const events = (nodeAt(original, ['hooks'])?.children ?? []).map(({ children }) => String(children?.[0]?.value));
  let text = events.reduce((rest, event) => removeEvent(rest, event, note), original);
  if (text === original) return text;
  text = tidy(text, ['hooks'], note);
  // Keep the keys that skillmine added if the user has added hooks since, which need them too.
  for (const key of nodeAt(text, ['hooks'])?.children?.length ? [] : note.added) {
    const property = nodeAt(text, [key])?.parent;
    if (property) text = removeItem(text, property);
  }
  return tidy(text, [], note);
}

/** Empty if skillmine has none for this event. */
export function ownCommand(text: string, event: string): string {
  const [own] = ownHooks(nodeAt(text, ['hooks', event]));
  return own ? String(findNodeAtLocation(own, ['command'])?.value) : '';
}

function removeEvent(original: string, event: string, note: SettingsNote): string {
  const path = ['hooks', event];
  let text = original;
  for (let [own] = ownHooks(nodeAt(text, path)); own; [own] = ownHooks(nodeAt(text, path))) {
    const group = own.parent?.parent?.parent;
    const isAloneInGroup = group?.parent?.type === 'array' && own.parent?.children?.length === 1;
    text = removeItem(text, isAloneInGroup ? group : own);
  }
  return text === original ? text : tidy(text, path, note);
}

/** A list or an object that is now empty goes, unless it was there before. */
function tidy(text: string, path: string[], note: SettingsNote): string {
  const container = nodeAt(text, path);
  if (!container || blankInside(text, container) === null) return text;
  const blank = note.blank[path.join('.')];
  if (blank === undefined && container.parent) return removeItem(text, container.parent);
  return replaceNode(text, container, container.type === 'array' ? `[${blank}]` : `{${blank ?? ''}}`);
}

/** skillmine's entries stand in an event's list, or in the `hooks` of a group in that list. */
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
