import { matchAt, type Rule, type Span, skip, startsWord } from '../rule.js';
import { looksRandom, MAX_JUDGED_CHARS } from '../value-shape.js';

const WORD_TAIL = /[\w-]*/y;
const DOTTED_TAIL = /[\w.=-]*/y;
const BASE64_TAIL = /[\w+/=-]*/y;
const JWT_HEADER = /(?:eyJ|eyAi|ewog)[\w=-]*/y;
const JWT_CLAIMS = /(?<=[\w=-]{10})\.(?:e30\.|[\w.-]{10})/y;
const MIN_TAIL_CHARS = 16;
/** A tail this long is believed even in the middle of a word, if its prefix is distinctive. */
const MIN_GLUED_TAIL_CHARS = 30;

/** Prefixes that no ordinary word or name has: those in two parts, and a few others. */
const DISTINCTIVE_PREFIX = /^gh._|^AIza|^\w+[_-]\w+[_-]$|^(?:xox|gl)[a-z]+-/;

/** Kind, prefixes, and the tail's alphabet. Lengths are left open, since formats drift. */
const PREFIXES: [string, string, RegExp?][] = [
  ['api-key', 'sk- sk-ant- sk-proj- sk_ sk_live_ sk_test_ api_org_'],
  ['ai', 'hf_ gsk_ xai- pplx- r8_ nvapi- csk- fw_ tgp_v1_ tvly- pcsk_ lsv2_ jina_ wandb_v1_ fc-'],
  ['github', 'ghp_ gho_ ghu_ ghr_ github_pat_'],
  ['github', 'ghs_', DOTTED_TAIL],
  ['gitlab', 'glpat- gldt- glrt- glrtr- glptt- glcbt- glft- glimt- gloas- glsoat- glffct-', DOTTED_TAIL],
  ['gitlab', 'glagent- glwt- GR1348941', DOTTED_TAIL],
  ['atlassian', 'ATATT ATCTT ATBB BBDC-', BASE64_TAIL],
  ['registry', 'npm_ pypi- rubygems_ dckr_pat_ dckr_oat_ CLOJARS_ AKCp cmVmdGtu jsrp_ jsrw_'],
  ['aws', 'ABSK bedrock-api-key- IQoJb3JpZ2lu FwoGZXIvYXdz FQoGZXIvYXdz', BASE64_TAIL],
  ['google', 'AIza GOCSPX- 1//0'],
  ['google', 'ya29. AQ.Ab', DOTTED_TAIL],
  ['cloud', 'dop_v1_ doo_v1_ dor_v1_ LTAI HRKU- nfp_ rnd_ vcp_ vck_ vci_ vca_ vcr_ cfut_ cfat_ cfk_'],
  ['cloud', 'sbp_ sb_secret_ napi_ pul- tskey- sha256~ tk-us- fo1_ AVNS_ dapi'],
  ['cloud', 'fm1r_ fm1a_ fm2_', BASE64_TAIL],
  ['cloud', 'pscale_tkn_ pscale_pw_ pscale_oauth_', DOTTED_TAIL],
  ['vault', 'hvs. hvb. hvr. dp.pt. dp.st. dp.sa. dp.ct. AGE-SECRET-KEY- ops_eyJ', DOTTED_TAIL],
  ['payment', 'sk_prod_ rk_prod_ rk_live_ rk_test_ sq0atp- sq0csp- rzp_live_ FLWSECK-'],
  ['payment', 'access-production- access-sandbox- shpat_ shpca_ shppa_ shpss_ access_token$production$'],
  ['payment', 'whsec_', BASE64_TAIL],
  ['slack', 'xoxb- xoxp- xoxa- xoxr- xoxs- xoxo- xoxc- xoxe- xoxe.xoxp- xoxe.xoxb- xapp- xwfp-'],
  ['slack', 'xoxd-', /[\w%+/=-]*/y],
  ['mail', 'SG.', DOTTED_TAIL],
  ['mail', 'xkeysib- xsmtpsib-'],
  ['token', 'lin_api_ lin_oauth_ ntn_ figd_ PMAK- NRAK- NRII- pnu_ rdme_ CCIPAT_ bkua_ sqp_ squ_ sqa_ sgp_ phx_'],
  ['token', 'sntrys_ sntryu_ glc_ glsa_ eyJrIjoi ZXlKaGJHY2lPaU', BASE64_TAIL],
];

/** Kind, triggers and form, for prefixes that are too common to trust with any tail. */
const FORMS: [string, string, RegExp][] = [
  ['aws', 'AKIA ASIA ABIA ACCA', /(?:AKIA[A-Z\d]{16,128}|A[A-Z]{3}[A-Z\d]{16}(?![A-Za-z\d]))/y],
  ['registry', 'oy2', /oy2[a-z\d]{43}\b/y],
  ['registry', 'cio', /cio(?=[a-z]{0,31}[A-Z\d])[A-Za-z\d]{32}\b/y],
  ['mail', 'key-', /key-[\da-f]{32}\b/y],
  ['mail', 're_', /re_(?=\w{0,32}\d)[A-Za-z\d]{8}_[A-Za-z\d]{20,64}/y],
  ['token', 'secret_', /secret_[A-Za-z\d]{40,128}/y],
  ['token', 'pat-', /pat-(?:na|eu)\d-[\da-f-]{36}/y],
  ['token', 'sl.', /sl\.(?:u\.)?[\w-]{100,4000}/y],
  ['token', 'EAA', /(?<![+/])EAA(?!AA)[A-Za-z\d]{60,1000}(?![\w+/=])/y],
  ['twilio', [...'0123456789abcdef'].map((digit) => `SK${digit}`).join(' '), /SK[\da-f]{32}\b/y],
  ['discord', 'MT Mj Mz ND NT Nj Nz OD OT', /[MNO][\w-]{22,27}\.[\w-]{6}\.(?=[a-z_]{0,40}[A-Z\d])[\w-]{27,80}/y],
];

/** Kind, triggers and form, for tokens whose fixed part is inside. The group is what precedes it. */
const INFIXES: [string, string, RegExp][] = [
  ['telegram', ':AA', /(?<=(\d{6,12})):AA[\w-]{30,80}/y],
  ['azure', 'Q~', /(?<=([\w~.-]{3}\d))Q~[\w~.-]{30,40}/y],
  ['azure', 'JQQJ99', /(?<=([A-Za-z\d+/]{20,60}))JQQJ99[A-Za-z\d+/=]{18,40}/y],
  ['terraform', '.atlasv1.', /(?<=([A-Za-z\d]{14}))\.atlasv1\.[\w=-]{30,200}/y],
  ['mail', '-us', /(?<=\b([\da-f]{32}))-us\d{1,2}\b/y],
];

export const tokenRules: Rule[] = [
  ...PREFIXES.flatMap(([kind, prefixes, tail]) =>
    prefixes.split(' ').map((prefix) => createPrefixRule(kind, prefix, tail ?? WORD_TAIL)),
  ),
  ...FORMS.map((row) => createFormRule(...row, false)),
  ...INFIXES.map((row) => createFormRule(...row, true)),
  { triggers: ['eyJ', 'eyAi', 'ewog'], find: findJwt },
];

function createPrefixRule(kind: string, prefix: string, tail: RegExp): Rule {
  const distinctive = DISTINCTIVE_PREFIX.test(prefix);
  return {
    triggers: [prefix],
    find(text: string, at: number, found: Span[]): number {
      const alone = startsWord(text, at);
      if (!alone && !distinctive) return at;
      const from = at + prefix.length;
      const head = text.slice(from, from + MAX_JUDGED_CHARS);
      const length = skip(tail, head, 0);
      if (length < (alone ? MIN_TAIL_CHARS : MIN_GLUED_TAIL_CHARS)) return at;
      if (!isTokenTail(head.slice(0, length), distinctive)) return at;
      const end = trimFullStop(text, skip(tail, text, from));
      found.push({ start: at, end, kind });
      return end;
    },
  };
}

/** `npm_config_registry` and `sk-learn-style-estimators` have a prefix too, but go on in words. */
function isTokenTail(tail: string, distinctive: boolean): boolean {
  if (distinctive && /\d|[A-Za-z]{16}|[a-z][A-Z]/.test(tail)) return true;
  if (/^[a-z]+(?:[-_.][a-z]{1,15})+$/.test(tail)) return false;
  const mixed = /\d/.test(tail) && /[a-z][A-Z]/.test(tail) && /[A-Z]{2}/.test(tail);
  return mixed || looksRandom(tail) || /(?=[A-Za-z]{0,15}\d)[A-Za-z\d]{16}/.test(tail);
}

function createFormRule(kind: string, triggers: string, form: RegExp, infix: boolean): Rule {
  return {
    triggers: triggers.split(' '),
    find(text: string, at: number, found: Span[]): number {
      const match = infix || startsWord(text, at) ? matchAt(form, text, at) : null;
      if (!match) return at;
      const end = trimFullStop(text, at + match[0].length);
      found.push({ start: at - (match[1]?.length ?? 0), end, kind });
      return end;
    },
  };
}

/** A JWT whose signature was cut off still holds its claims. */
function findJwt(text: string, at: number, found: Span[]): number {
  const headerEnd = skip(JWT_HEADER, text, at);
  if (headerEnd === at || !matchAt(JWT_CLAIMS, text, headerEnd)) return headerEnd;
  const end = trimFullStop(text, skip(DOTTED_TAIL, text, headerEnd));
  found.push({ start: at, end, kind: 'jwt' });
  return end;
}

function trimFullStop(text: string, end: number): number {
  return text[end - 1] === '.' ? end - 1 : end;
}
