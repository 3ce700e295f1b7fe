import type { Form, Lesson, Scope } from '../../../state/generated/lesson.js';
import type { CheckTrial } from '../../agents/checks/backtest.js';
import type { Output } from '../../agents/forms/form.js';
import type { DecideOptions, Removal } from './decide.js';
import type { Finding } from './outputs.js';

export interface InstallChoice {
  /** See edits.schema.json. */
  edits?: unknown;
  /** The defaults are skill, global and `install_targets`. An installed lesson keeps its current ones. */
  form?: Form | undefined;
  scope?: Scope | undefined;
  agents?: string[] | undefined;
  /** A folder that stands in for the project that the lesson came from. */
  project?: string | undefined;
}

export interface InstallOptions extends InstallChoice, DecideOptions {
  /** The `digest` of the preview that the person saw. If anything differs by now, nothing is installed. */
  previewed?: string | undefined;
}

export interface InstallPreview extends Pick<Lesson, 'id' | 'name' | 'form' | 'scope'> {
  agents: string[];
  /** The SKILL.md, the rule's entry or the memory. The findings' line numbers refer to this text. */
  text: string;
  outputs: Output[];
  /** The installed files and entries that this install would remove. */
  removed: Removal[];
  /** What else the user should know, in sentences. */
  notices: string[];
  /** Each of its checks in plain words, with what it would have stopped in the user's history. */
  checks: CheckTrial[];
  findings: Finding[];
  risk: string[];
  /** Why installing would fail, if it would. */
  problem: string | null;
  digest: string;
}

export interface Installed extends Pick<Lesson, 'id' | 'name' | 'form' | 'scope'> {
  ok: true;
  action: 'install';
  /** The first SKILL.md or rule file; for a memory, the journal. */
  path: string;
  paths: string[];
  /** The title, if it was a proposal. */
  applied?: string;
  notices: string[];
  risk: string[];
}
