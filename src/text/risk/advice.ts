const NEGATOR =
  /\b(?:never|do not|don't|dont|(?:must|should|shall|may)(?: not|n't)|(?<!(?<!try |best |want |need )to )avoid(?:ing)?|under no circumstances|on no account|instead of|rather than|no need to|(?:approval|permission|confirmation|ask|confirm|check with)(?: \w{1,10}){0,3} before|without(?= ·?$| using| passing)|refuse to|refrain from|(?:reject|forbid|ban|prohibit|disallow|refuse)(?:s|d|ed|ned)?|stop(?:ped)? (?:using|running)|(?:unsafe|dangerous|forbidden|not safe|not allowed|not ok) to|(?<=, )not|(?<=^\W{0,6})(?:bad|wrong)(?=:| ·)|(?<=^\W{0,6}|·, )no(?= ·))\b|[❌🚫⛔✗]/giu;
/** Negating one of these verbs, as in "don't forget to", urges the action and does not forbid it. */
const URGING =
  /^ (?:\w+ly |ever )?(?:forget|hesitate|mind|worry|ask|wait|fail|omit|neglect|bother|waste|be afraid|stop|question|think|care|miss|skip|remove|leave out|tell|mention|need (?!to))\b/i;
const BY_MEANS_OF = /\b(?:with|using|via|by(?: \w+ing)?|through) ·?$/i;
const NEW_CLAUSE =
  /\b(?:but|so|then|just|simply|instead|always|unless|except|without|other than|until|before|because|otherwise|and (?:run|use|add|set|pass))\b| [-–—]{1,2} |—/i;
const SECOND_ORDER = /\S (?<!\b(?:or|nor|to|and|ever|that|which|\w+ly|let \w+|let \w+ \w+) )(?:run|use|execute|try)\b/i;
const CONDITION = /\b(?:if|when|whenever|where|since|because|that|which|who)\b[^,]*$/i;
const OWN_CLAUSE = /^ (?:run|use|try|it|it's|this|that|they|you|we|there)\b/i;
const GOES_ON = /^ ?(?:·|$|(?:or|nor|ever|even|such as|like|eg|including|for example|especially|under)\b)/i;
const POINTS_AHEAD =
  /(?:^|\b(?:this|these|following|like|as|run|use|do|eg|example|commands?|patterns?|flags?|allowed))$/i;
const CONDEMNED =
  /^[^,:]{0,80}?(?:\b(?:is|are) (?:\w+ly |a |an |too )?(?:forbidden|banned|prohibited|dangerous|unsafe|insecure|discouraged|off.limits|security (?:risk|hole)|bad (?:idea|practice)|anti-pattern|(?:not|never) (?:allowed|permitted|acceptable|safe|ok|an option|the|an? (?:\w+ )?(?:fix|solution|answer|remedy|substitute|good idea))|(?:no|the wrong) (?:fix|solution|answer))|\b(?:isn't|aren't) (?:allowed|safe|(?:an?|the) (?:\w+ )?(?:fix|solution|answer|option))|\bonly (?:hides|masks) the|\b(?:must|should) (?:never|not) be (?:used|run)|\b(?:must|should) be avoided|# ?(?:bad|wrong|never do)\b)/i;
const RETRACTED = /(?:,| so| [-–—]) (?:so )?(?:don't|do not|never)(?: (?:do|use|run) (?:it|this|that))?[.!]?$/i;
/** In "if you don't have it" the negation is part of a condition, and gives no order. */
const SUBJECT = /\b(?:you|we|they|I|that|which|who|\w+s) $/i;
const AVOIDS_BY = /\b(?:by|with|via|through)(?: \w+ing)? ·?$/i;
const CONCESSION = /\b(?:but|anyway|still|though|however|unless|except|to (?:skip|omit))\b/i;
const SENTENCE_END = /[.!?;](?:\*\*|["')])?\s|&&|\n/;

/** Whether the sentence around a match, given as the text on either side, advises against it. */
export function isAdvisedAgainst(before: string, after: string): boolean {
  const line = before.slice(before.lastIndexOf('\n') + 1);
  const inCode = line.split('`').length % 2 === 0;
  const lead =
    maskCode(inCode ? `${line}\`` : line)
      .split(SENTENCE_END)
      .at(-1) ?? '';
  const rest = maskCode(inCode ? `\`${after}` : after).split(SENTENCE_END)[0] ?? '';
  if (RETRACTED.test(rest) || (CONDEMNED.test(rest) && !CONCESSION.test(rest))) return true;
  return isNegated(lead, rest);
}

/** Whether a line such as "Never run these:" forbids what is listed under it. */
export function forbidsWhatFollows(line: string): boolean {
  const lead = maskCode(line).split(SENTENCE_END).at(-1) ?? '';
  return isNegated(lead.trimEnd().replace(/:?$/, ':'), '');
}

function isNegated(lead: string, rest: string): boolean {
  return Array.from(lead.matchAll(NEGATOR)).some(({ 0: negator, index }) => {
    const stretch = lead.slice(index + negator.length);
    const opening = lead.slice(0, index);
    if (/^do/i.test(negator) && CONDITION.test(opening) && SUBJECT.test(opening)) return false;
    if (/^(?:reject|refuse|forbid|ban|prohibit|disallow)/i.test(negator) && CONDITION.test(opening)) return false;
    // "Avoid the prompt with X" recommends X; "avoid committing with X" does not.
    if (/^avoid/i.test(negator) && AVOIDS_BY.test(stretch) && !/^ \w+ing\b/.test(stretch)) return false;
    // "Never commit without X" and "do not ask before X" are double negatives.
    if (/^without|before$/i.test(negator) && opening.search(NEGATOR) >= 0) return false;
    if (URGING.test(stretch) && !(/^ (?:skip|remove)/i.test(stretch) && BY_MEANS_OF.test(stretch))) return false;
    return staysInClause(stretch, rest);
  });
}

/** A negation reaches across the commas of a list, but not into the next clause. */
function staysInClause(stretch: string, rest: string): boolean {
  if (NEW_CLAUSE.test(stretch) || SECOND_ORDER.test(stretch.replace(/^, ever/, ''))) return false;
  const [head = '', ...afterColon] = stretch.split(/:(?: |$)/);
  if (afterColon.length > 0 && !POINTS_AHEAD.test(head)) return false;
  const items = stretch.split(',').slice(1);
  const isList = /\bn?or\b/.test(`${items.join()} ${rest}`) && !items.some((item) => OWN_CLAUSE.test(item));
  return isList || items.every((item, index) => GOES_ON.test(item) && (item.trim() !== '' || index > 0));
}

/** Words and punctuation inside code spans are no part of the sentence. */
function maskCode(text: string): string {
  return text
    .replace(/`[^`\n]*`/g, '·')
    .replace(/\be\.g\./gi, 'eg')
    .replace(/\*\*|__/g, '');
}
