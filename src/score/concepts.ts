// The words by which lessons are compared. Coarser than `termsOf`, since a paraphrase changes endings and verbs.
import { termsOf } from '../text/terms.js';

/** Inflection and derivation change the end of a word. */
const STEM_CHARS = 6;

/** Words that any lesson may hold. They say nothing of which lesson it is. */
const FILLER = `user want prefer run call make keep put write add get go set apply ensure sure need let give take do don
  doesn t s never not no avoid instead rather without unless until only just also every each all whenever before after
  prior first once again already since because through via over out up about such like one other new project repo
  repository codebase code file command tool thing way work rule manual manually hand yourself itself
  el la los las de del en un una y que con por para se es cada siempre usa usar le les des du et une pour avec toujours
  utilise utiliser der die das den dem und mit für im zu ein eine immer alle verwende verwenden benutze nutze o os em
  sempre il di per в на и с для при уже всегда используй использовать`;

/** Each line is read as its first word. */
const SYNONYMS = `edit modify change alter touch
  delete remove removal erase
  ask confirm confirmation permission approve approval consent
  reply answer response respond
  short concise brief briefly terse succinct
  long verbose detailed lengthy
  start begin launch
  create open
  store save persist
  check verify validate
  fix repair resolve
  error failure fail
  dependency dep package
  database db
  directory folder dir
  documentation doc docs
  configuration config setting
  environment env
  production prod
  generate regenerate codegen
  build rebuild compile
  lint linter
  format formatter fmt
  summary recap summarize summarise
  main master trunk
  typescript ts
  javascript js
  postgres postgresql
  kubernetes k8s`;

const PHRASES: [RegExp, string][] = [
  [/\b(?:pull|merge)[ -]requests?\b|\bprs\b/g, 'pr'],
  [/\b(camel|snake|kebab|pascal|upper|lower|title|sentence)[ _-]case\b/g, '$1case'],
  [/制表符|タブ/g, ' tab '],
  [/空格|スペース/g, ' space '],
  // Japanese grammar is written in hiragana, and Chinese grammar in a few characters.
  [
    /使用|用户|始终|总是|一律|必须|所有|每次|适用于?|之前|之后|应该|而不是|禁止|避免|[不别勿的了时都要用请先再在里把对使ぁ-ゖ]/g,
    ' ',
  ],
  // A Korean word is a stem of about two syllables, then particles.
  [/([가-힣]{2})[가-힣]+/g, '$1'],
];

let lexicon: { filler: Set<string>; synonyms: Map<string, string> } | undefined;

export function conceptsOf(text: string): string[] {
  lexicon ??= {
    filler: new Set(termsOf(FILLER)),
    synonyms: new Map(
      SYNONYMS.split('\n')
        .map(termsOf)
        .flatMap((words) => words.map((word): [string, string] => [word, words[0] ?? word])),
    ),
  };
  const { filler, synonyms } = lexicon;
  const plain = PHRASES.reduce(
    (rest, [phrase, word]) => rest.replace(phrase, word),
    text.normalize('NFKC').toLowerCase(),
  );
  return termsOf(plain)
    .filter((term) => !filler.has(term))
    .map((term) => stemOf(synonyms.get(term) ?? term));
}

function stemOf(term: string): string {
  if (/\d/.test(term)) return term;
  return term.replace(/(?<=.{4})(?:ions?|[аеёиоуыэюяйь]+)$/, '').slice(0, STEM_CHARS);
}
