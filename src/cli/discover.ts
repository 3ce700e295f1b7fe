import type { Command } from 'commander';
import type { CommunitySkill } from '../../state/generated/community.js';
import { SkillmineError } from '../core/errors.js';
import type { Workspace } from '../core/workspace.js';
import { fetchedFiles } from '../lessons/review/outside.js';
import { resolveCandidate } from '../lessons/review/resolve.js';
import { type Added, type AddOptions, addSkill } from '../lessons/share/discover/add.js';
import { withoutCredentials } from '../lessons/share/discover/address.js';
import type { Match } from '../lessons/share/discover/match.js';
import { searchSkills } from '../lessons/share/discover/search.js';
import { type InstalledSkill, listInstalledSkills } from '../lessons/share/discover/standing.js';
import { suggestTopics } from '../lessons/share/discover/topics.js';
import { withStore } from '../store/open.js';
import { plural } from '../text/cut.js';
import { addAnswering } from './answer.js';
import { askLine, confirm } from './confirm.js';
import { type Flags, JSON_FLAG } from './flags.js';
import { describeRisks } from './lesson-text.js';
import { isInteractive, joinLines, print, printJson, wantsJson, warn } from './output.js';
import { abortOnSignals } from './signals.js';
import { alignColumns, titleCell } from './wording.js';
import { openWorkspace } from './workspace.js';

const SHORT_COMMIT = 12;

interface SearchFlags extends Flags {
  catalog?: string[];
}

export function addCommands(program: Command): void {
  const discover = program
    .command('discover')
    .description('Search community skills, and queue one for review. "discover WORDS" searches.');
  const gather = (url: string, urls: string[] = []): string[] => [...urls, url];
  discover
    .command('search [words...]', { isDefault: true })
    .description('your own skills, the catalogs and the registry; with no words, it suggests some')
    .option('--catalog <url>', 'search this git repository instead; may be repeated', gather)
    .addOption(JSON_FLAG)
    .action(search);
  discover
    .command('add <source> <skill>')
    .description('fetch a skill from owner/repo, a git URL or a folder, and queue it')
    .option('--commit <commit>', 'a whole commit id, a tag or a branch; by default the latest commit')
    .addOption(JSON_FLAG)
    .action((source: string, skill: string, flags: Flags & { commit?: string }) =>
      add({ source, skill, revision: flags.commit }, flags),
    );
  addAnswering(discover, 'show <id>', 'every file of a skill that was fetched', {
    work(store, _, id: string) {
      const candidate = resolveCandidate(store, id);
      if (candidate.kind === 'outside') return { ...candidate.community, files: fetchedFiles(candidate) };
      throw new SkillmineError(`${candidate.id} is not an outside skill. Use "skillmine review show" for it.`);
    },
    describe: describeFiles,
  });
  addAnswering(discover, 'list', 'the outside skills that are installed, and how they have fared', {
    work: listInstalledSkills,
    describe: tabulateInstalled,
  });
}

async function search(words: string[], flags: SearchFlags): Promise<void> {
  const workspace = openWorkspace();
  const queries = words.length > 0 ? [words.join(' ')] : await agreeOnTopics(workspace, flags);
  if (queries.length === 0) return;
  const found = await searchSkills(workspace, queries, {
    cwd: process.cwd(),
    catalogs: flags.catalog,
    signal: abortOnSignals(),
  });
  for (const problem of found.problems) warn(problem);
  if (!found.ok) process.exitCode = 1;
  if (wantsJson(flags)) return printJson(found);
  if (found.ok || found.results.length > 0) print(describeMatches(found.results));
  if (isInteractive() && found.results.some((match) => match.add)) await choose(found.results, flags);
}

/** Nothing is sent unless a person has seen the words and said yes. */
async function agreeOnTopics(workspace: Workspace, flags: SearchFlags): Promise<string[]> {
  const topics = await withStore(workspace, (store) => suggestTopics(store, workspace));
  const registry = flags.catalog ? null : workspace.config.registry_url;
  const listed = topics.map(({ word, sessions }) => `  ${word} (${plural(sessions, 'session')})`);
  const notice =
    topics.length > 0
      ? joinLines('These recur in your sessions:', listed)
      : 'No topic recurs in the sessions that were read so far.';
  if (topics.length > 0 && isInteractive() && !wantsJson(flags)) {
    const question = registry ? `Send these words to ${withoutCredentials(registry)}?` : 'Search for them?';
    if (await confirm(notice, question)) return topics.map(({ word }) => word);
  } else if (wantsJson(flags)) printJson({ ok: true, suggestions: topics, queries: [], results: [], problems: [] });
  else print(notice);
  warn('Nothing was sent. To search, run "skillmine discover WORDS".');
  return [];
}

async function choose(matches: Match[], flags: Flags): Promise<void> {
  for (;;) {
    const typed = await askLine('Queue one for review? Its number, or Enter for none: ');
    if (!typed) return;
    const chosen = matches[Number(typed) - 1]?.add;
    if (chosen) return add({ ...chosen, revision: chosen.commit }, flags);
    warn('That is not the number of a skill that can be fetched.');
  }
}

async function add(choice: Omit<AddOptions, 'cwd'>, flags: Flags): Promise<void> {
  const added = await addSkill(openWorkspace(), { ...choice, cwd: process.cwd(), signal: abortOnSignals() });
  if (wantsJson(flags)) printJson(added);
  else print(describeAdded(added));
}

function describeMatches(matches: Match[]): string {
  if (matches.length === 0) return 'No skill was found. Fewer or other words may find one.';
  return matches
    .flatMap(({ tier, name, description, note, add }, index) => [
      `${String(index + 1).padStart(2)}. ${titleCell(name)}  [${tier}]  ${note}`,
      description && `    ${description}`,
      add &&
        `    skillmine discover add ${quoted(add.source)} ${quoted(add.skill)}${add.commit ? ` --commit ${add.commit}` : ''}`,
    ])
    .filter(Boolean)
    .join('\n');
}

function describeAdded({ id, name, status, url, commit, files, findings, name_taken_by: rival }: Added): string {
  if (status === 'installed') return `${name} is installed already, with these very files.`;
  return joinLines(
    `Queued ${name} as ${id}: ${plural(files.length, 'file')} from ${url} at ${commit.slice(0, SHORT_COMMIT)}.`,
    describeRisks(findings) ?? 'The risk lint found nothing, which is no proof that it is safe.',
    rival && `The lesson ${rival} has that name. Edit this one's, or first run "skillmine lessons archive ${rival}".`,
    `Read every file with "skillmine discover show ${id}", and decide in "skillmine review".`,
  );
}

function describeFiles({ url, commit, path, files = [] }: CommunitySkill): string {
  return [
    `${url}${commit && ` at ${commit}`}, ${path || 'top folder'}`,
    // The gutter keeps a file's text from posing as the heading of another.
    ...files.map(({ path: name, content, encoding, executable }) => {
      if (encoding === 'base64') return `${name}: ${Buffer.byteLength(content, 'base64')} bytes, not text`;
      const lines = content.trimEnd().split(/\r\n|[\r\n]/);
      const numbered = lines.map((line, index) => `${String(index + 1).padStart(4)} │ ${line}`);
      return joinLines(`${name}${executable ? ' (executable)' : ''}`, numbered);
    }),
  ].join('\n\n');
}

function tabulateInstalled(skills: InstalledSkill[]): string {
  if (skills.length === 0) return 'No outside skill is installed.';
  const rows = skills.map(({ id, name, standing, confidence, successes, uses, url, commit }) => [
    id,
    name,
    `${standing} (${confidence.toFixed(2)})`,
    `${successes} of ${uses}`,
    `${url}${commit && ` at ${commit.slice(0, SHORT_COMMIT)}`}`,
  ]);
  return alignColumns([['ID', 'NAME', 'STANDING', 'WENT WELL', 'FROM'], ...rows]);
}

function quoted(word: string): string {
  return /^[\w@:./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
