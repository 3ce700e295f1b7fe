// Design patterns that edited code declares outright. This runs for every edit, so only its start is scanned.
const SCANNED_CHARS = 2000;
const CODE_FILE = /\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|swift|php|scala|cpp|dart)$/;
/** Tests hold other programs' code as samples. */
const TEST_FILE = /[._-](?:test|spec)\.\w+$|\btest_\w+\.py$/;
const SIGNS: [design: string, sign: string][] = [
  ...['Repository', 'Factory', 'Strategy', 'Observer', 'Adapter', 'Builder', 'Decorator', 'Singleton'].map(
    (name): [string, string] => [name.toLowerCase(), `(?:class|interface|struct|trait|type) \\w*${name}\\b`],
  ),
  ['mvc', 'class \\w+Controller(?: <| extends| :)|@Controller\\b'],
  ['singleton', 'static [\\w ]{0,40}getInstance\\('],
  ['decorator', '@(?:functools\\.)?wraps\\('],
  ['context-manager', 'def __a?enter__\\(|@(?:contextlib\\.)?(?:async)?contextmanager\\b'],
  ['dependency-injection', '@(?:Inject|Injectable|Autowired)\\b|= Depends\\('],
  ['rest', '(?:app|router)\\.(?:get|post|put|patch|delete)\\([\'"]/|@(?:Get|Post|Put|Delete)Mapping\\b'],
  ['async', 'async (?:def|function|fn) '],
  ['error-first', '\\(err(?:or)?, \\w+\\) (?:=> )?\\{'],
];
const PATTERNS = SIGNS.map(([design, sign]) => ({ design, pattern: new RegExp(sign) }));

/** Only the names of patterns are kept, never the code. */
export function designsIn(files: string[], written: string): string[] {
  if (!files.some((file) => CODE_FILE.test(file)) || files.some((file) => TEST_FILE.test(file))) return [];
  const code = written.slice(0, SCANNED_CHARS);
  return [...new Set(PATTERNS.filter(({ pattern }) => pattern.test(code)).map(({ design }) => design))];
}
