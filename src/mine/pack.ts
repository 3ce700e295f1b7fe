// Chooses what the next prompt holds: the largest themes, then the best moments that fit.

import { UsageError } from '../core/errors.js';
import { groupBy } from '../core/group.js';
import type { Material } from '../core/material.js';
import { materialOfMoment } from '../core/material.js';
import type { Theme } from '../core/theme.js';
import { wordsOfMoment } from '../core/theme.js';
import { topicOf } from '../find/context/tags.js';
import { type BacklogMoment, waitingForModel, wasTried } from '../store/backlog.js';
import { countCandidates } from '../store/candidates.js';
import { momentsInThemes } from '../store/themes.js';
import { squeeze } from '../text/cut.js';
import { STRICT_REMINDER } from './backends/ask.js';
import type { Gate } from './backends/gate.js';
import type { Route } from './backends/routes.js';
import { BACKGROUND_SHARE, backgroundFor, joinPassages, writtenFor } from './background.js';
import { condense, routineOf } from './digests.js';
import { THEME_INSTRUCTIONS } from './instructions.js';
import { cutToFit, groupKey, headingSize, layOut, momentSize, prepare, renderTheme } from './layout.js';
import { caseOf, markOf, type ThemeCase } from './theme-cases.js';
import { hasWritten, WRITTEN_SHARE } from './written.js';

/** The share of each prompt that is kept for recoveries and procedures, however much was said. */
const WORK_SHARE = 0.12;
/** Themes get no more of a prompt than this, so that a correction said once does not wait for all of them. */
const THEME_SHARE = { ofFirst: 0.5, ofLater: 0.25, first: 10 };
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
  /** Moments and themes that are in flight, or have had their turn in this pass. */
  taken: Set<string>;
  /** Best first. */
  themes: Theme[];
}

export interface Batch {
  /** What a draft may quote, as the model sees it: redacted again, and cut to fit. */
  moments: BacklogMoment[];
  themes: ThemeCase[];
  /** The moments that count as mined once it is answered. Some only repeat one that it shows. */
  spent: string[];
  input: string;
  material: Material[];
  /** How much of the room for moments is used, 0 to 1. */
  fullness: number;
}

export function packBatch(context: PackContext): Batch | null {
  const { gate, route, instructions, promptChars, taken } = context;
  const { store, redact } = gate;
  const backgroundChars = countCandidates(store).scratch > 0 ? Math.floor(promptChars * BACKGROUND_SHARE) : 0;
  const frame = layOut({ moments: [], themes: [], background: '' }, redact).length + STRICT_REMINDER.length + 2;
  let room = promptChars - instructions.length - frame - backgroundChars;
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
  if (said.length + work.length === 0) return null;

  const mayQuote = room * (1 - WRITTEN_SHARE) >= MIN_ROOM_CHARS && hasWritten(said, gate, route);
  const writtenChars = mayQuote ? Math.floor(room * WRITTEN_SHARE) : 0;
  room -= writtenChars;

  const prompt = new Filling(room, context);
  const isClean = (moment: BacklogMoment): boolean => moment.suspectAmong === null;
  prompt.fill(work.filter(isClean), room * WORK_SHARE, { skipsRoutine: true });
  prompt.fillThemes();
  prompt.fill(
    said.filter((moment) => isClean(moment) && !isScripted(moment)),
    room,
  );
  prompt.fill(work.filter(isClean), room, { skipsRoutine: true });
  prompt.fill(said.filter(isClean), room);
  prompt.fill(work.filter(isClean), room);
  const folded = work.filter((moment) => isClean(moment) && prompt.repeatsRoutine(moment));
  if (prompt.all.size === 0) prompt.fill(halfOfSuspects([...said, ...work]), room, { isWhole: true });
  if (prompt.all.size === 0) return null;

  const { singles, themes } = prompt;
  const moments = [...prompt.all.values()];
  const background = joinPassages([
    ...(backgroundChars > 0 ? [backgroundFor(moments, backgroundChars, gate, route)] : []),
    ...(writtenChars > 0 ? [writtenFor(moments, writtenChars, gate, route)] : []),
  ]);
  const topics = new Map([...groupBy(singles, groupKey)].map(([key, group]) => [key, topicOf(store, group)]));
  return {
    moments,
    themes,
    spent: [...moments, ...folded].flatMap(({ id, state }) => (state === 'mined' ? [] : id)),
    input: layOut({ moments: singles, themes, background: background.text }, redact, topics),
    material: [...moments.map(materialOfMoment), ...themes.flatMap(({ material }) => material), ...background.material],
    fullness: prompt.used / room,
  };
}

export function ledgerIdsOf({ spent, themes }: Batch): string[] {
  return [...spent, ...themes.map(({ mark }) => mark)];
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
  readonly themes: ThemeCase[] = [];
  readonly singles: BacklogMoment[] = [];
  /** Those two, and the turns whose very words are shown already. */
  readonly all = new Map<string, BacklogMoment>();
  used = 0;
  private readonly sessions = new Set<string>();
  private readonly routines = new Set<string>();
  private readonly wordings = new Set<string>();
  /** The turns of the themes that the model has seen, or is about to. */
  private familiar = new Set<string>();

  constructor(
    private readonly room: number,
    private readonly context: PackContext,
  ) {}

  fillThemes(): void {
    const { gate, route, settledBy, taken, themes } = this.context;
    const isSeen = (theme: Theme): boolean =>
      taken.has(markOf(theme, route)) || wasTried(gate.store, markOf(theme, route));
    for (const theme of themes.filter((each) => !isSeen(each))) {
      const found = caseOf(theme, gate, route, settledBy);
      if (!found) continue;
      const size =
        renderTheme(found, this.themes.length).length + (this.themes.length === 0 ? THEME_INSTRUCTIONS.length : 0);
      const share = themes.indexOf(theme) < THEME_SHARE.first ? THEME_SHARE.ofFirst : THEME_SHARE.ofLater;
      if (this.used + size > this.room * (this.themes.length === 0 ? 1 : WORK_SHARE + share)) break;
      this.used += size;
      this.themes.push(found);

      for (const moment of [...found.examples.flat(), ...found.twins]) this.all.set(moment.id, moment);
      for (const moment of found.examples.flat()) this.wordings.add(squeeze(wordsOfMoment(moment)));
    }
    this.familiar = new Set(
      momentsInThemes(
        gate.store,
        [...themes.filter(isSeen), ...this.themes.map(({ theme }) => theme)].map(({ id }) => id),
      ),
    );
  }

  /** Adds moments in order while the prompt stays within `upTo` characters. */
  fill(waiting: BacklogMoment[], upTo: number, { skipsRoutine = false, isWhole = false } = {}): void {
    const { gate, route } = this.context;
    const { redact, workspace } = gate;
    let misses = 0;
    for (const each of waiting) {
      if (this.all.has(each.id) || (skipsRoutine && this.repeatsRoutine(each))) continue;
      if (!gate.allows(route, materialOfMoment(each))) continue;
      const isFamiliar = !isWhole && this.familiar.has(each.id);
      const wording = isFamiliar ? squeeze(wordsOfMoment(each)) : '';
      if (isFamiliar && this.wordings.has(wording)) {
        this.all.set(each.id, prepare(each, redact));
        continue;
      }
      const heading = this.sessions.has(groupKey(each)) ? 0 : headingSize(each, redact);
      const free = Math.floor(upTo) - this.used - heading;
      const isDigest = each.kind === 'procedure';
      const limit = isDigest && free >= MIN_DIGEST_CHARS ? free : this.room - heading;
      const short = isDigest ? condense(each) : isFamiliar ? withoutContext(each) : each;
      const moment = cutToFit(prepare(short, redact), Math.min(workspace.config.max_segment_chars, limit));
      const size = momentSize(moment);
      misses = size > free ? misses + 1 : 0;
      if (misses >= MAX_MISSES) return;
      if (misses > 0) continue;
      this.singles.push(moment);
      this.all.set(moment.id, moment);
      this.sessions.add(groupKey(moment));
      if (isDigest) this.routines.add(routineOf(each));
      if (isFamiliar) this.wordings.add(wording);
      this.used += heading + size;
    }
  }

  /** It is a digest that is not shown, of work like that in one that is. */
  repeatsRoutine(moment: BacklogMoment): boolean {
    return moment.kind === 'procedure' && !this.all.has(moment.id) && this.routines.has(routineOf(moment));
  }
}

/** The theme has shown what usually stands around these words. What the user refused is always their subject. */
function withoutContext(moment: BacklogMoment): BacklogMoment {
  return { ...moment, lines: moment.lines.filter(([role]) => role === 'user' || role === 'denied') };
}
