import { basename, dirname, join } from 'node:path';
import { type Adapter, type DecodeContext, LOCAL_ORIGIN } from '../../src/core/adapter.js';
import type { TraceEvent } from '../../src/core/event.js';
import { asObject, asString, type Json, textOf } from '../../src/core/json.js';
import { tagContent, withoutLeadingTags } from '../markup.js';
import { assistantEvents, blocksOf, resultsIn, timedId } from '../messages.js';
import { findWorkspace } from './source-folder.js';

interface State {
  subagent: boolean;
  prompts: number;
}

const TRANSCRIPTS = 'agent-transcripts';
const CONTEXT_TAGS =
  `timestamp attached_files manually_attached_skills image_files user_info git_status rules agent_skills
  agent_transcripts cursor_commands code_selection open_and_recently_viewed_files external_links uploaded_documents
  additional_data system_reminder system_notification mcp_meta_tools hooks_context`.split(/\s+/);
/** Cursor sends these as a query, when a button is pressed or a background task ends. */
const ACCEPTED_PLAN = /^Implement the plan as specified, it is attached for your reference/m;
const NUDGE = /^(?:Briefly inform the user about the task result|The (?:beginning of the )?above subagent result is)/;

export const source: Adapter<State> = {
  name: 'cursor',
  roots: ({ home, env }) => [
    // Only the CLI obeys the variable, so the editor's sessions stay in the usual place.
    ...new Set([join(env.CURSOR_DATA_DIR || join(home, '.cursor'), 'projects'), join(home, '.cursor', 'projects')]),
  ],
  layout: ['*', TRANSCRIPTS, '**'],
  isTranscript: (fileName) => fileName.endsWith('.jsonl'),
  begin(session, path) {
    const project = dirname(path.slice(0, path.lastIndexOf(TRANSCRIPTS) + 1));
    const name = basename(path, '.jsonl');
    const subagent = basename(dirname(path)) === 'subagents';
    const id = subagent ? basename(dirname(dirname(path))) : name;
    // Records name neither their session nor its folder.
    const lineage = `${basename(project)}/${id}/${name}`;
    Object.assign(session, { id, lineage, cwd: findWorkspace(project), origin: LOCAL_ORIGIN });
    return { subagent, prompts: 0 };
  },
  decode(record, context) {
    if (record.type === 'turn_ended') {
      const stopped =
        /^(?:aborted|cancell?ed)$/.test(asString(record.status)) || /^User abort/i.test(asString(record.error));
      return stopped && !context.state.subagent ? [{ kind: 'interrupted' }] : [];
    }
    const blocks = blocksOf(asObject(record.message).content);
    if (record.role === 'user') return [...resultsIn(blocks), ...promptEvents(blocks, context)];
    if (record.role !== 'assistant') return [];
    // Drop the placeholder that Cursor leaves where the model's reasoning was.
    return assistantEvents(blocks).map((event) =>
      event.kind === 'agent' ? { ...event, text: event.text.replace(/^\[REDACTED\]$/gm, '').trim() } : event,
    );
  },
};

function promptEvents(blocks: Json[], { session, state }: DecodeContext<State>): TraceEvent[] {
  const whole = textOf(blocks.filter((block) => block.type === 'text'));
  const rest = withoutLeadingTags(whole, CONTEXT_TAGS);
  const open = rest.indexOf('<user_query>');
  const close = rest.lastIndexOf('</user_query>');
  const text = open < 0 ? rest : rest.slice(open + '<user_query>'.length, close > open ? close : undefined).trim();
  if (!text || NUDGE.test(text)) return [];

  const stamp = tagContent(whole, 'timestamp');
  session.time = timeOf(stamp ?? '') ?? session.time;
  state.prompts += 1;
  // A duplicated chat repeats the stamps. They go by the minute, so the prompt's number is needed too.
  const id = timedId('cursor', stamp && `${session.cwd} ${stamp} ${state.prompts}`, text);
  const skills = [...(tagContent(whole, 'manually_attached_skills') ?? '').matchAll(/^Skill Name: (.{1,128})/gm)].map(
    (match): TraceEvent => ({ kind: 'skill', name: (match[1] ?? '').trim() }),
  );
  if (state.subagent || ACCEPTED_PLAN.test(text)) return [{ kind: 'brief', text, id }, ...skills];
  return [{ kind: 'user', via: 'prompt', text, id }, ...skills];
}

/** From "Monday, Jan 5, 2026, 3:04 PM (UTC+5:30)". `Date` would pass over a zone in brackets. */
function timeOf(stamp: string): string | null {
  const zoned = stamp.replace(
    /\(UTC(?:([+-])(\d\d?)(?::(\d\d))?)?\)$/,
    (_, sign = '+', hours = '0', minutes = '00') => `GMT${sign}${hours.padStart(2, '0')}${minutes}`,
  );
  const time = Date.parse(zoned);
  return Number.isNaN(time) ? null : new Date(time).toISOString();
}
