// A chosen skill is pinned to its commit and enters the review queue. Nothing is installed here.

import { posix } from 'node:path';
import type { SkillFile } from '../../../../state/generated/lesson.js';
import { SKILL_FILE } from '../../../agents/forms/skill.js';
import type { Candidate, Outside } from '../../../core/candidate.js';
import { digest } from '../../../core/digest.js';
import { SkillmineError, UsageError } from '../../../core/errors.js';
import { asString } from '../../../core/json.js';
import type { Workspace } from '../../../core/workspace.js';
import { lessonName } from '../../../mine/score/name.js';
import { remoteId } from '../../../read/project/repository.js';
import { getCandidate, saveCandidates } from '../../../store/candidates.js';
import { activeLessonsNamed } from '../../../store/lessons.js';
import { withStore } from '../../../store/open.js';
import { excerpt, head } from '../../../text/cut.js';
import { lessonFor } from '../../review/install.js';
import { outsideCandidate } from '../../review/outside.js';
import { type Finding, findRisks, labelsOf } from '../../review/risks.js';
import { textOfSkillFile } from '../../review/skill-file.js';
import { resolveSource } from './address.js';
import { type FetchLimits, type ListedSkill, skillsIn, withSnapshot } from './repository.js';
import { readSkillFiles } from './skill-files.js';

const REVISION = /^\w[\w./-]{0,200}$/;
const DESCRIPTION_CHARS = 1024;
const MAX_TAGS = 8;
const TAG_CHARS = 40;
const MAX_NAMED = 20;

export interface AddOptions extends FetchLimits {
  /** A git URL, a folder, or a registry's owner/repo. */
  source: string;
  /** The skill's name, or its folder in the repository. */
  skill: string;
  revision?: string | undefined;
  cwd: string;
}

export interface Added extends Pick<Candidate, 'id' | 'name' | 'status'> {
  ok: true;
  action: 'add';
  url: string;
  commit: string;
  files: string[];
  risk: string[];
  findings: Finding[];
  /** An active lesson that has the name, such as an earlier version. It has to make way, or the name be edited. */
  name_taken_by: string | null;
}

interface Fetched {
  url: string;
  commit: string;
  skill: ListedSkill;
  files: SkillFile[];
}

export async function addSkill(workspace: Workspace, options: AddOptions): Promise<Added> {
  if (!REVISION.test(options.revision ?? 'HEAD'))
    throw new UsageError('--commit takes a whole commit id, a tag or a branch.');
  const address = resolveSource(options.source, options.cwd, workspace);
  const fetched = await withSnapshot(workspace.host, address, options, async (snapshot): Promise<Fetched> => {
    const skill = chooseSkill(await skillsIn(snapshot), options.skill, address.shown);
    return { url: address.shown, commit: snapshot.commit, skill, files: await readSkillFiles(snapshot, skill) };
  });
  const fresh = candidateOfSkill(fetched, workspace.host.now());

  return withStore(workspace, (store) =>
    store.write((): Added => {
      const known = getCandidate(store, fresh.id);
      const { community, ...candidate } = known?.kind === 'outside' ? known : fresh;
      const findings = findRisks(lessonFor(store, workspace, known ?? fresh, { form: 'skill' }));
      const risk = labelsOf(findings);
      // To ask for it again is to take back a rejection.
      const status = known?.status === 'installed' ? 'installed' : 'pending';
      if (known?.status !== status)
        saveCandidates(store, [{ ...candidate, status, community: { ...community, risk } }]);
      const { id, name } = candidate;
      const { url, commit } = community;
      const rival = activeLessonsNamed(store, name).find((lesson) => lesson.id !== id && lesson.scope === 'global');
      const files = fetched.files.map(({ path }) => path);
      return {
        ok: true,
        action: 'add',
        id,
        name,
        status,
        url,
        commit,
        files,
        risk,
        findings,
        name_taken_by: rival?.id ?? null,
      };
    }),
  );
}

/** Repositories often hold a copy for each agent. The least deep is taken, unless a folder is named. */
function chooseSkill(skills: ListedSkill[], wanted: string, place: string): ListedSkill {
  const found =
    skills.find(({ folder }) => folder === wanted.replace(/\/$/, '')) ??
    skills.find(({ name }) => name === lessonName(wanted, '')) ??
    skills.find(({ folder }) => posix.basename(folder) === wanted);
  if (found) return found;
  const names = [...new Set(skills.map(({ name }) => name))];
  const more = names.length > MAX_NAMED ? ' and more' : '';
  const others = names.slice(0, MAX_NAMED).join(', ') || `no ${SKILL_FILE}`;
  throw new SkillmineError(`${place} has no skill "${wanted}". It has ${others}${more}.`);
}

function candidateOfSkill({ url, commit, skill, files }: Fetched, now: number): Outside {
  const { name, fields, body, folder } = skill;
  const description = head(asString(fields.description).trim(), DESCRIPTION_CHARS);
  if (!description || !body)
    throw new SkillmineError(
      `The skill ${name} was refused: its ${SKILL_FILE} needs a description in its front matter, and a body.`,
    );
  const read = textOfSkillFile(files.find(({ path }) => path === SKILL_FILE)?.content ?? '');
  const tags = [...new Set(read.tags.map((tag) => excerpt(tag, TAG_CHARS)))].slice(0, MAX_TAGS);
  const text = { ...read, name, title: read.title || name, description, tags };
  const content = digest(JSON.stringify(files));
  // A skill's name must be its folder's. Where that had to be mended, the SKILL.md is written anew.
  const kept = files.filter(({ path }) => path !== SKILL_FILE || fields.name === name);
  const id = digest('community', remoteId(url), name, content).slice(0, 12);
  const source = { project: '', session_id: '', segment: '', backend: 'discover' };
  return outsideCandidate(text, { url, commit, path: folder, content, files: kept }, { id, source }, now);
}
