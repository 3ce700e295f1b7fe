import type { Lesson, SkillFile, Target } from '../../../state/generated/lesson.js';
import type { CommandPlace, RulePlace } from '../../core/agent.js';

/** A file, or an entry in one. */
export type Output = Omit<Target, 'hash' | 'shape'> & Omit<SkillFile, 'path'>;

export interface SkillFolder {
  folder: string;
  agents: string[];
  escapesArguments?: boolean;
}

/** `skills` is the agent's folder of skills, for a text that its commands cannot hold. */
export type CommandFolder = CommandPlace & SkillFolder & { skills: string };

/** Where the agents that a lesson is installed for would find it. */
export interface Places {
  /** `hasArguments`: the text holds a $1 or the like, so agents that treat it differently cannot share a copy. */
  skillFolders(hasArguments: boolean): SkillFolder[];
  commandPlaces(): CommandFolder[];
  /** Tries the rule in each place, and returns the outputs that were chosen. */
  rules(outputAt: (place: RulePlace) => Output): Output[];
}

/** A text that reaches an agent, and so must pass the risk lint. */
export interface Exposed {
  text: string;
  /** Absent for the lesson's main text. */
  file?: string;
  /** Somebody else wrote its front matter, which may hide text or run commands. */
  hasForeignFrontMatter?: boolean;
}

/** All that differs between the forms that a lesson can take. */
export interface FormSpec {
  /** For people: its name, the key that chooses it, and what it means. */
  label: string;
  plural: string;
  key: string;
  meaning: string;
  /** The main text, as it is previewed. */
  render(lesson: Lesson): string;
  exposed(lesson: Lesson): Exposed[];
  /** The files and entries to write for it. Null if it stays in skillmine's store. */
  place: ((lesson: Lesson, places: Places) => Output[]) | null;
  /** It is a folder of its own, which holds a SKILL.md. */
  isFolder: boolean;
  /** The text that a hook brings when a prompt fits. Null if no hook needs to. */
  recall: ((lesson: Lesson) => string) | null;
  /** What the report counts as a load, besides a recall: each session, or each time that the agent loads it by name. */
  load: 'session' | 'named' | null;
}
