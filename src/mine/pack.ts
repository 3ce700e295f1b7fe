// Chooses the moments of the next prompt: the best that fit.

import { STRICT_REMINDER } from '../backends/ask.js';
import type { Gate } from '../backends/gate.js';
import type { Route } from '../backends/routes.js';
import { UsageError } from '../model/errors.js';
import { groupBy } from '../model/group.js';
import type { Material } from '../model/material.js';
import { materialOfMoment } from '../model/material.js';
import { topicOf } from '../recur/context/tags.js';
import { type BacklogMoment, waitingForModel } from '../store/backlog.js';
import { countCandidates } from '../store/candidates.js';
import { BACKGROUND_SHARE, backgroundFor, joinPassages } from './background.js';
import { cutToFit, groupKey, headingSize, layOut, momentSize, prepare } from './layout.js';

/** The share of each prompt that is kept for recoveries and procedures, however much was said. */
const WORK_SHARE = 0.12;
/** No moment is smaller, so this bounds how many need be fetched. */
const MIN_MOMENT_CHARS = 16;
const MIN_ROOM_CHARS = 300;
/** A digest is not cut below this to fill a gap. */
const MIN_DIGEST_CHARS = 1200;
/** When this many in a row do not fit, the prompt is full. */
const MAX_MISSES = 12;

interface PackContext {
  gate: Gate;
  route: Route;
  instructions: string;
  promptChars: number;
  settledBy: number;
  /** Moments that are in flight, or have had their turn in this pass. */
  taken: Set<string>;
}

export interface Batch {
  /** As the model sees them: redacted again, and cut to fit. */
  moments: BacklogMoment[];
  input: string;
  material: Material[];
  /** How much of the room for moments is used, 0 to 1. */
  fullness: number;
}

export function packBatch(context: PackContext): Batch | null {
  const { gate, route, instructions, promptChars, taken } = context;
  const { store, redact } = gate;
  const backgroundChars = countCandidates(store).scratch > 0 ? Math.floor(promptChars * BACKGROUND_SHARE) : 0;
  const room =
    promptChars - instructions.length - 2 - layOut([], '', redact).length - STRICT_REMINDER.length - backgroundChars;
  if (room < MIN_ROOM_CHARS) {
    throw new UsageError('A prompt has no room for excerpts. Raise "max_prompt_chars", or shorten the "prompt_file".');
  }
  const query = {
    origins: route.origins,
    settledBy: context.settledBy,
    limit: taken.size + Math.ceil(room / MIN_MOMENT_CHARS),
  };
  const [said, work] = (['said', 'work'] as const).map((kinds) =>
    waitingForModel(store, query, kinds).filter((moment) => !taken.has(moment.id)),
  ) as [BacklogMoment[], BacklogMoment[]];

  const prompt = new Filling(room, context);
  const isClean = (moment: BacklogMoment): boolean => moment.suspectAmong === null;
  prompt.fill(work.filter(isClean), room * WORK_SHARE);
  prompt.fill(
    said.filter((moment) => isClean(moment) && !isScripted(moment)),
    room,
  );
  prompt.fill(work.filter(isClean), room);
  prompt.fill(said.filter(isClean), room);
  if (prompt.moments.length === 0) prompt.fill(halfOfSuspects([...said, ...work]), room);
  if (prompt.moments.length === 0) return null;

  const background =
    backgroundChars > 0 ? backgroundFor(prompt.moments, backgroundChars, gate, route) : joinPassages([]);
  const groups = groupBy(prompt.moments, groupKey);
  const topics = new Map([...groups].map(([key, group]) => [key, topicOf(store, group)]));
  return {
    moments: prompt.moments,
    input: layOut(prompt.moments, background.text, redact, topics),
    material: [...prompt.moments.map(materialOfMoment), ...background.material],
    fullness: prompt.used / room,
  };
}

export function isScripted(moment: BacklogMoment): boolean {
  return moment.lines.some(([role]) => role === 'script');
}

/** A prompt that failed is tried again in halves, until the moment that causes it stands alone. */
function halfOfSuspects(suspects: BacklogMoment[]): BacklogMoment[] {
  const size = Math.max(0, ...suspects.map((moment) => moment.suspectAmong ?? 0));
  return suspects.filter((moment) => moment.suspectAmong === size).slice(0, Math.ceil(size / 2));
}

class Filling {
  readonly moments: BacklogMoment[] = [];
  used = 0;
  private readonly ids = new Set<string>();
  private readonly sessions = new Set<string>();

  constructor(
    private readonly room: number,
    private readonly context: PackContext,
  ) {}

  /** Adds moments in order while the prompt stays within `upTo` characters. */
  fill(waiting: BacklogMoment[], upTo: number): void {
    const { gate, route } = this.context;
    const {
      redact,
      workspace: { config },
    } = gate;
    let misses = 0;
    for (const each of waiting) {
      if (this.ids.has(each.id) || !gate.allows(route, materialOfMoment(each))) continue;
      const heading = this.sessions.has(groupKey(each)) ? 0 : headingSize(each, redact);
      const free = Math.floor(upTo) - this.used - heading;
      const mayCut = each.kind === 'procedure' && free >= MIN_DIGEST_CHARS;
      const moment = cutToFit(
        prepare(each, redact),
        Math.min(config.max_segment_chars, mayCut ? free : this.room - heading),
      );
      const size = momentSize(moment);
      misses = size > free ? misses + 1 : 0;
      if (misses >= MAX_MISSES) return;
      if (misses > 0) continue;
      this.moments.push(moment);
      this.ids.add(moment.id);
      this.sessions.add(groupKey(moment));
      this.used += heading + size;
    }
  }
}
