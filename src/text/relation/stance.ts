// What a text asks for and what it forbids, read from its function words. There is no parser behind it.

import { conceptsOf } from '../terms.js';

export interface Ban {
  /** The act that is forbidden, its main word first. */
  words: string[];
  /** The Y of "never X without Y". */
  unless: string[];
}

export interface Stance {
  /** One list for each clause. */
  wanted: string[][];
  bans: Ban[];
  /** Two acts, in the order asked for. */
  orders: [first: string[], then: string[]][];
}

const CLAUSE_END = /[.!?;:,](?=\s|$)|[\n。！？；：，、()—]|\s-\s|\sbut\s|改用|而是|而用/;
const wholeWords = (words: string): string => `(?<![\\p{L}\\p{M}\\p{N}_-])(?:${words})(?![\\p{L}\\p{M}\\p{N}_-])`;

const NEGATORS = `never|not|no|dont|avoid|stop(?= \\w+ing)|refrain from|instead of|rather than|in place of|skip|omit|disable
|exclude|forbid|ban|turn off|nunca|jamás|evita|evitar|en lugar de|en vez de|não|evite|em vez de|ne(?: \\S+ (?:pas|jamais))?|pas
|jamais|évite[rz]?|au lieu de|nicht|nie|niemals|keine?[nmrs]?|vermeiden?|statt|anstatt|non|mai|invece di|niet|nooit|geen
|nigdy|zamiast|не|никогда(?: не)?|нельзя|избегай(?:те)?|вместо|ніколи(?: не)?|không|đừng|jangan|tidak|asla|لا|אל|μην?`;
const UNSPACED_NEGATORS =
  '而不是|而非|不[要得能应许准可再该]?(?![同过断])|(?<![分区特识类级个性告差])别|禁止|禁用|严禁|避免|[切请]?勿|无需|ห้าม|อย่า(?!ง)|ไม่';
/** These follow what they forbid. */
const POSTFIXED = `ではなく|じゃなく|の代わりに|ない(?!と)|ません|避け|禁止(?=$|[ぁ-ゖ])|않|말[고것아]|말 것|마세요|마라|금지|대신|${wholeWords(
  'नहीं|मत|न|kullanma(?:yın)?|(?:is|are) (?:forbidden|banned|prohibited|not allowed)|(?:must|should) (?:not|never) be \\w+',
)}`;

const NEGATOR = new RegExp(`${wholeWords(NEGATORS.replaceAll('\n', ''))}|${UNSPACED_NEGATORS}`, 'u');
const POSTFIX = new RegExp(POSTFIXED, 'u');
const CONDITION = /\b(?:without|unless|until|except)\b/;
const CIRCUMSTANCE = /\b(before|prior to|after|once|when(?:ever)?|while|if|because|since|so)\b/;
/** Two negatives that make a positive. */
const INSISTENCE =
  /\b(?:never|not|dont) (?:forget|fail|neglect|skip|omit|disable|exclude|hesitate)\b|不要忘记?|别忘[了记]?|なければ(?:なら|いけ)(?:ない|ません)/g;
/** "does not exist" reports a fact and forbids nothing. */
const REPORT =
  /\b(?:is|are|was|were|does|did|has|have|will|would|could|can) (?:not|no|never)\b(?! (?:want|like|allow))/;

export function stanceOf(text: string): Stance {
  const stance: Stance = { wanted: [], bans: [], orders: [] };
  for (const clause of spellOut(text).split(CLAUSE_END)) {
    const [main = '', link = '', ...rest] = clause.split(CIRCUMSTANCE);
    const circumstance = conceptsOf(rest[0] ?? '');
    // With no comma in "when testing never mock", the rule stands inside the circumstance.
    const opensWithIt = link !== '' && main.trim() === '';
    const wanted = readClause(opensWithIt ? fromNegator(rest.join(' ')) : main, stance);
    if (wanted.length === 0 || circumstance.length === 0) continue;
    if (/before|prior/.test(link)) stance.orders.push([wanted, circumstance]);
    if (/after|once/.test(link)) stance.orders.push([circumstance, wanted]);
  }
  return stance;
}

/** Rewrites the other ways of saying "not X" as that. */
function spellOut(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[*_]{2}|`/g, '')
    .replace(/(?<=[^\0-~])[,;:!?]|[,;:!?](?=[^\0-~])/g, '\n')
    .replace(/n['’]t\b/g, ' not')
    .replace(/\bn['’]\S+ (?:pas|jamais)\b/g, 'not')
    .replace(/\b(?:leave|keep) ([^.\n]{0,60}?)\bout\b/g, 'not $1')
    .replace(/\b(prefer|favou?r|choose|use)\b([^.\n]{1,60}?) over /g, '$1$2 not ')
    .replace(/\b(prefer\b[^.\n]{1,40}?) to /g, '$1 not ')
    .replace(/\b(?:replace|switch from|migrate from) ([^.\n]{1,40}?) (?:with|to|by) /g, 'not $1, ')
    .replace(/^(before|after) ([^,.\n]{1,60}), ([^,.\n]+)/gm, '$3 $1 $2')
    .replace(/ and (?=use |run |prefer )/g, ', ')
    .replace(INSISTENCE, ' ');
}

function fromNegator(text: string): string {
  return /\b(?:never|do not|avoid)\b.*/.exec(text)?.[0] ?? '';
}

/** Adds a clause to the stance, and returns what it asks for. */
function readClause(clause: string, stance: Stance): string[] {
  const [act = '', condition = ''] = clause.split(CONDITION);
  const unless = conceptsOf(condition);
  const { asked, banned } = splitAtNegator(act);
  for (const words of banned) stance.bans.push({ words, unless });
  if (banned.length === 0 && unless.length > 0 && /\bwithout\b/.test(clause))
    stance.bans.push({ words: unless, unless: [] });
  const wanted = banned.length > 0 ? [...asked, ...unless] : asked;
  if (wanted.length > 0) stance.wanted.push(wanted);
  return wanted;
}

function splitAtNegator(act: string): { asked: string[]; banned: string[][] } {
  const postfix = POSTFIX.exec(act);
  if (postfix) {
    const words = conceptsOf(act.slice(0, postfix.index)).reverse();
    const isContrast = /なく|代わり|말고|대신/.test(postfix[0]);
    const asked = isContrast ? conceptsOf(act.slice(postfix.index + postfix[0].length)) : [];
    return { asked, banned: words.length > 0 ? [words] : [] };
  }
  if (REPORT.test(act)) return { asked: [], banned: [] };

  const [before = [], ...after] = act.split(NEGATOR).map(conceptsOf);
  const banned = after.filter((words) => words.length > 0);
  // German and others may end on the negator: "Verwende npm nicht".
  if (after.length > 0 && banned.length === 0 && before.length > 0) return { asked: [], banned: [before] };
  return { asked: before, banned };
}
