// Community skills as a person reads them in a terminal.
import type { CommunitySkill } from '../../state/generated/community.js';
import type { Added } from '../lessons/share/discover/add.js';
import type { Match } from '../lessons/share/discover/match.js';
import type { InstalledSkill } from '../lessons/share/discover/standing.js';
import { plural } from '../text/cut.js';
import { describeRisks } from './lesson-text.js';
import { joinLines } from './output.js';
import { alignColumns, titleCell } from './wording.js';

const SHORT_COMMIT = 12;

export function describeMatches(matches: Match[]): string {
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

export function describeAdded({ id, name, status, url, commit, files, findings, name_taken_by: rival }: Added): string {
  if (status === 'installed') return `${name} is installed already, with these very files.`;
  return joinLines(
    `Queued ${name} as ${id}: ${plural(files.length, 'file')} from ${url} at ${commit.slice(0, SHORT_COMMIT)}.`,
    describeRisks(findings) ?? 'The risk lint found nothing, which is no proof that it is safe.',
    rival && `The lesson ${rival} has that name. Edit this one's, or first run "skillmine lessons archive ${rival}".`,
    `Read every file with "skillmine discover show ${id}", and decide in "skillmine review".`,
  );
}

export function describeFiles({ url, commit, path, files = [] }: CommunitySkill): string {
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

export function tabulateInstalled(skills: InstalledSkill[]): string {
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
