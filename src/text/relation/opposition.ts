// The reasons for which two lessons may not merge, however alike their words are.
import { memoize } from '../../core/memoize.js';
import { conceptsOf } from '../terms.js';
import type { Profile } from './profile.js';
import type { Ban, Stance } from './stance.js';

/**
 * - `contradiction`: one asks for just what the other forbids.
 * - `rivalry`: they choose differently, which is a conflict if they are on one subject.
 * - `substitution`: one sentence with another thing in it, as "lint before committing" and "test before committing".
 */
type Obstacle = 'contradiction' | 'rivalry' | 'substitution';

/** Each line lists choices that exclude one another. */
const ALTERNATIVES = `npm pnpm yarn bun
  pip uv poetry conda pipenv
  tab space
  single double
  rebase merge
  jest vitest mocha
  pytest unittest
  eslint biome
  camelcase snakecase kebabcase pascalcase uppercase lowercase titlecase sentencecase
  short long
  formal informal casual
  british american
  utc local
  sync async
  absolute relative
  public private
  true false
  named default
  english chinese japanese korean german french spanish russian portuguese
  中文 英文 英語 日本 한국 영어`;

const NUMBER = /^v?\d+$/;

const choicesIn = memoize((lines: string) => lines.split('\n').map((line) => new Set(conceptsOf(line))));

export function findObstacle(a: Profile, b: Profile): Obstacle | null {
  const clashes = [...clashesOf(a, b), ...clashesOf(b, a)];
  if (clashes.includes('whole') || reversesOrder(a.headline, b.headline)) return 'contradiction';
  if (clashes.length > 0 || chooseDifferently(a, b)) return 'rivalry';
  return isSubstitution(a, b) ? 'substitution' : null;
}

/** If a title only forbids, another lesson is its duplicate only by forbidding the same. Sharing the subject is not enough. */
export function leanAlike(a: Profile, b: Profile): boolean {
  const isHeeded = ({ headline }: Profile, other: Profile): boolean =>
    !onlyForbids(headline) ||
    headline.bans.some((ban) =>
      ban.unless.length > 0 ? ban.unless.some((word) => other.weights.has(word)) : sharesBan(other, ban),
    );
  const bansOverlap = bansOf(a).some((ban) => ban.unless.length === 0 && sharesBan(b, ban));
  const isGuarded = [a, b].some(({ headline }) => headline.bans.some((ban) => ban.unless.length > 0));
  return (isHeeded(a, b) && isHeeded(b, a)) || (bansOverlap && !isGuarded);
}

/** "Never X without Y" is a ban, although it asks for Y. */
export function onlyForbids({ bans, wanted }: Stance): boolean {
  return bans.length > 0 && wanted.flat().every((word) => bans.some((ban) => ban.unless.includes(word)));
}

/** The same word for all the alternatives of one choice. Any other word stands for itself. */
export function subjectOf(word: string): string {
  if (NUMBER.test(word)) return '0';
  return [...(choicesIn(ALTERNATIVES).find((set) => set.has(word)) ?? [word])][0] ?? word;
}

/** For each thing that `a` forbids and `b` asks for: whether `b` asks for all of it, or only for its main word. */
function clashesOf(a: Profile, b: Profile): ('whole' | 'part')[] {
  const ownAim = new Set(a.headline.wanted.flat());
  const otherAim = new Set(b.headline.wanted.flat());
  return bansOf(a).flatMap((ban) => {
    const isHeadline = a.headline.bans.includes(ban);
    const words = ban.words.filter((word) => !ownAim.has(word));
    if (words.length === 0 || sharesBan(b, ban) || ban.unless.some((word) => b.weights.has(word))) return [];
    if (words.every((word) => otherAim.has(word))) return isHeadline || words[0] === ban.words[0] ? ['whole'] : [];
    if (isHeadline && otherAim.has(words[0] ?? '')) return ['part'];
    const asks = ({ wanted }: Stance): boolean =>
      wanted.some(
        (clause) => clause.length <= ban.words.length + 2 && ban.words.every((word) => clause.includes(word)),
      );
    return asks(b.text) && !asks(a.text) ? ['part'] : [];
  });
}

function bansOf({ headline, text }: Profile): Ban[] {
  return [...headline.bans, ...text.bans];
}

/** "Use npm, never with sudo" does not share the ban of "never use npm", and "not mocks" does that of "do not mock it". */
function sharesBan(profile: Profile, { words }: Ban): boolean {
  const aim = new Set(profile.headline.wanted.flat());
  return bansOf(profile).some((own) => {
    const shared = own.words.filter((word) => words.includes(word));
    if (own.words[0] === words[0] && own.words.length === words.length && profile.headline.bans.includes(own))
      return true;
    return (
      shared.some((word) => !aim.has(word)) &&
      (shared.length > 1 || shared[0] === own.words[0] || shared[0] === words[0])
    );
  });
}

function reversesOrder(a: Stance, b: Stance): boolean {
  const moved = (from: string[], to: string[], stays: string[]): boolean =>
    from.some((word) => to.includes(word) && !stays.includes(word));
  return a.orders.some(([first, then]) =>
    b.orders.some(([earlier, later]) => moved(first, later, earlier) && moved(then, earlier, later)),
  );
}

function chooseDifferently(a: Profile, b: Profile): boolean {
  const tests = [
    ...choicesIn(ALTERNATIVES).map((set) => (word: string) => set.has(word)),
    (word: string) => NUMBER.test(word),
  ];
  return tests.some((isOption, index) => {
    const choiceOf = ({ headline, prose }: Profile): string[] => {
      const stated = headline.wanted.flat().filter(isOption);
      // A body's numbers are mostly those of its steps.
      return stated.length > 0 || index === tests.length - 1 ? stated : prose.wanted.flat().filter(isOption);
    };
    const [first, second] = [choiceOf(a), choiceOf(b)];
    return first.length > 0 && second.length > 0 && !first.some((word) => second.includes(word));
  });
}

/** Each title has a word that its own text dwells on and that the other never uses, and little else differs. */
function isSubstitution(a: Profile, b: Profile): boolean {
  const standsApart = (own: Profile, other: Profile): boolean => {
    const unshared = [...own.title].filter((word) => !other.title.has(word));
    const isStressed = (word: string): boolean => own.detail.has(word) || (unshared.length === 1 && own.name.has(word));
    const stressed = unshared.filter((word) => isStressed(word) && !other.weights.has(word));
    return (
      stressed.length > 0 &&
      stressed.length * 2 >= unshared.length &&
      unshared.length <= Math.max(2, own.title.size / 2)
    );
  };
  const sharesFrame = [...a.title].some((word) => b.title.has(word)) || (a.title.size === 1 && b.title.size === 1);
  return sharesFrame && standsApart(a, b) && standsApart(b, a);
}
