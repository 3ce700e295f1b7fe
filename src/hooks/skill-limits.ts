// A memory may be limited to work with certain skills, or kept from it.
import type { Lesson } from '../../state/generated/lesson.js';
import { linesFromEnd } from '../core/system/tail.js';
import { holdsTerm } from './terms-in-text.js';

const MAX_SKILLS_CALLED = 20;
const TRANSCRIPT_TAIL_BYTES = 256 * 1024;
/** Claude Code's Skill tool, and a read of the file as Codex records it. */
const SKILL_LOADED = /"skill":"([\w:-]{1,130})"|"type":"read"[^{}]{0,1000}?([\w-]{1,64})[/\\]+SKILL\.md"/g;

export function isAllowedWith({ memory = {} }: Lesson, prompt: string, inUse: () => string[]): boolean {
  const { skills = [], compatible_skills: compatible = [], excluded_skills: excluded = [] } = memory;
  // A name of one word, such as "review", is in many prompts that do not mean the skill.
  const isActive = (name: string): boolean =>
    inUse().includes(name) || (name.includes('-') && holdsTerm(prompt.toLowerCase(), name));
  const needed = [...skills, ...compatible];
  return !excluded.some(isActive) && (needed.length === 0 || needed.some(isActive));
}

/** As /name, /plugin:name or $name, or as Pi expands it. */
export function skillsCalledIn(prompt: string): string[] {
  const calls = prompt.matchAll(
    /(?:^\s{0,9}\/|(?:^|\s)\$|<skill name=")(?:[\w-]{1,64}:)?([a-z][a-z\d-]{0,63})(?![\w/])/g,
  );
  return Array.from(calls, ([, name = '']) => name).slice(0, MAX_SKILLS_CALLED);
}

/** The skills that the agent itself chose of late. No hook reports those. */
export function skillsLoadedIn(transcript: string): string[] {
  const text = [...linesFromEnd(transcript, TRANSCRIPT_TAIL_BYTES)].join('\n');
  return Array.from(text.matchAll(SKILL_LOADED), ([, tool, read]) => (tool ?? read ?? '').replace(/.*:/, ''));
}
