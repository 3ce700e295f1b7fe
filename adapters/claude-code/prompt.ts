// Tells what a person typed from the many things that Claude Code writes under the user role.
import type { TraceEvent, UserSaid } from '../../src/core/event.js';
import { asObject, asString, type Json } from '../../src/core/json.js';
import { leadingTag, tagContent, withoutTags } from '../markup.js';

/** Tags that the client adds to a prompt, in the same text block or a separate one. */
const CONTEXT_TAGS = ['system-reminder', 'ide_opened_file', 'ide_selection', 'ide_diagnostics', 'system_instruction'];
const CLIENT_TAG =
  /^(?:local-command-.*|bash-.*|task-notification|teammate-message|agent-message|cross-session-message|system-reminder|ide_.*|.*-hook|persisted-output|tick|channel)$/;
const CLIENT_TEXT =
  /^(?:Caveat: The messages below|Stop hook feedback:|This session is being continued from a previous|Continue from where you left off\.$|Base directory for this skill:|Unknown (?:slash command|skill):|\[Image[^\]]{0,300}\]$|\{"task_id")/;
const SKILL_BODY = /^Base directory for this skill: .*?([^/\\\n]+)[/\\]?\r?$/m;
/** Built-in commands whose arguments are a setting, not something said to the agent. */
const SETTING_COMMAND =
  /^\/(?:model|effort|theme|rename|resume|clear|config|add-dir|plugins?|mcp|login|logout|permissions|color|export|fast|output-style|exit|status|cost|usage|context|help|agents|hooks|skills|memory|doctor|ide|vim|reload-plugins)$/;

export function promptEvents(record: Json, blocks: string[], via: UserSaid['via'] = 'prompt'): TraceEvent[] {
  const first = blocks[0]?.trimStart() ?? '';
  if (first.startsWith('Base directory for this skill:')) {
    return [{ kind: 'skill', name: SKILL_BODY.exec(first.slice(0, 1000))?.[1] ?? '' }];
  }
  if (isMarkedAsClient(record)) return [];

  const typed = blocks.filter((block) => !block.startsWith('[Request interrupted by user'));
  // An interrupt "for tool use" only echoes the denial before it.
  const stopped = blocks.some((block) => block.startsWith('[Request interrupted by user]'));
  const events: TraceEvent[] = stopped && record.isSidechain !== true ? [{ kind: 'interrupted' }] : [];
  const text = typed.map(typedText).filter(Boolean).join('\n');
  const id = asString(record.uuid) || undefined;
  if (!text) return events;

  if (record.isSidechain === true) return text === 'Warmup' ? [] : [{ kind: 'brief', text, id }];
  if (record.planContent || text.startsWith('Implement the following plan:')) return [{ kind: 'brief', text, id }];
  if (leadingTag(text).startsWith('command-')) return [...events, ...slashEvents(text, id)];
  return [...events, { kind: 'user', via, text, id }];
}

export function isSetting(typed: string): boolean {
  return SETTING_COMMAND.test(typed.split(/\s/, 1).join());
}

/** What a person typed in this block, or ''. */
export function typedText(block: string): string {
  const text = withoutTags(block, CONTEXT_TAGS);
  const tag = leadingTag(text);
  // "# use pnpm" was the shortcut for adding a memory.
  if (tag === 'user-memory-input') return tagContent(text, tag) ?? '';
  return CLIENT_TAG.test(tag) || CLIENT_TEXT.test(text) ? '' : text;
}

/** Newer clients label their own text. Older ones do not, so an unlabelled record may be the client's too. */
export function isMarkedAsClient(record: Json): boolean {
  const origin = asObject(record.origin).kind;
  return (
    record.isMeta === true ||
    record.isCompactSummary === true ||
    record.promptSource === 'system' ||
    (origin !== undefined && origin !== 'human')
  );
}

function slashEvents(text: string, id: string | undefined): TraceEvent[] {
  const name = tagContent(text, 'command-name') ?? '';
  const args = tagContent(text, 'command-args');
  if (SETTING_COMMAND.test(name)) return [];
  if (args) return [{ kind: 'user', via: 'prompt', text: `${name} ${args}`, id }];
  // <command-message> comes first only for a command that starts work, and not for a built-in one.
  return leadingTag(text) === 'command-message' ? [{ kind: 'brief', text: name, id }] : [];
}
