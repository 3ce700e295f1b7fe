// Tells what a person typed from the context that Codex injects under the user role.
import type { DecodeContext } from '../../src/core/adapter.js';
import { digest } from '../../src/core/digest.js';
import type { TraceEvent } from '../../src/core/event.js';
import { asList, asObject, asString, type Json } from '../../src/core/json.js';
import { leadingTag, tagContent } from '../markup.js';
import { type Rollout, remember } from './rollout.js';

const CLIENT_TAG =
  /^(?:environment_context|user_instructions|skills?|hook_prompt|user_shell_command|user_action|turn_aborted|subagent_notification|recommended_plugins|heartbeat|goal_context|codex_\w+|image|INSTRUCTIONS|permissions|\w+_(?:instructions|context|notification))$/;
const CLIENT_TEXT =
  /^(?:# AGENTS\.md instructions|<\/image>$|Another language model started to|Warning: (?:apply_patch was requested|The maximum number of unified exec))/;
const REQUEST_HEADING = /^## My request(?: for Codex)?:/m;
const ACCEPTED_PLAN = /^(?:Implement the plan\.$|PLEASE IMPLEMENT THIS PLAN:|A previous agent produced the plan below)/;

/** A user-role response item. Unlike a prompt event, it may hold injected context. */
export function messageEvents(item: Json, context: DecodeContext<Rollout>): TraceEvent[] {
  const blocks = (typeof item.content === 'string' ? [{ text: item.content }] : asList(item.content)).map((block) =>
    asString(asObject(block).text),
  );
  const skills: TraceEvent[] = [];
  for (const block of blocks) {
    const tag = leadingTag(block);
    if (tag === 'skill') skills.push({ kind: 'skill', name: tagContent(block, 'name') ?? '' });
    // Rollouts from before September 2025 record their folder only here.
    if (tag === 'environment_context' && !context.session.cwd) {
      context.session.cwd = tagContent(block, 'cwd') ?? /^Current working directory: (.+)$/m.exec(block)?.[1] ?? '';
    }
  }
  const kinds = asList(asObject(item.internal_chat_message_metadata_passthrough).content_item_kinds);
  const typed = blocks.filter((_, index) => asString(kinds[index] ?? kinds[0] ?? 'user.').startsWith('user.'));
  return [...skills, ...promptEvents(typed, 'response', context)];
}

export function promptEvents(blocks: string[], channel: string, { state }: DecodeContext<Rollout>): TraceEvent[] {
  const text = blocks.map(typedText).filter(Boolean).join('\n');
  if (!text || isEcho(text, channel, state)) return [];
  const midTurn = state.working;
  // Rollouts with no turn events cannot show that a turn is running.
  state.working = state.turn !== '';
  if (state.subagent || state.reviewing || ACCEPTED_PLAN.test(text)) return midTurn ? [] : [{ kind: 'brief', text }];
  return [{ kind: 'user', via: midTurn ? 'mid_turn' : 'prompt', text }];
}

function typedText(block: string): string {
  const text = block.trim();
  if (CLIENT_TAG.test(leadingTag(text)) || CLIENT_TEXT.test(text)) return '';
  // The IDE extension and the desktop app put open files and the like before the request.
  const heading = /^[#<]/.test(text) ? REQUEST_HEADING.exec(text) : null;
  return heading ? text.slice(heading.index + heading[0].length).trim() : text;
}

/** True for the second record of one prompt. The same words twice on one channel are two prompts. */
function isEcho(text: string, channel: string, state: Rollout): boolean {
  const words = digest(text.replace(/\s+/g, ''));
  const twin = state.heard.findIndex((entry) => entry.endsWith(words) && !entry.startsWith(channel));
  if (twin >= 0) state.heard.splice(twin, 1);
  else remember(state.heard, `${channel}:${words}`);
  return twin >= 0;
}
