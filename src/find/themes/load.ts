import type { Theme, ThemeTurn } from '../../core/theme.js';
import { wordsOfMoment } from '../../core/theme.js';
import type { Store } from '../../store/store.js';
import type { MemberMoment } from '../../store/themes.js';
import { listGrouped, listThemeRecords, membersOf, sampleOf, sizeOf } from '../../store/themes.js';
import { sentencesOf } from '../../text/clauses.js';
import { MIN_SESSIONS } from './count.js';
import { labelOf } from './describe.js';

const SAMPLE_SESSIONS = 60;
const DISTINCT_LABELS = 20;

/** Best first. Each is read only when it is asked for. */
export function* eachTheme(store: Store): Generator<Theme> {
  const records = listThemeRecords(store);
  const labels: string[] = [];
  for (const { id, quality } of listGrouped(store)) {
    const size = sizeOf(store, id);
    const { verdict, by } = records.get(id) ?? {};
    if (size.sessions < MIN_SESSIONS) continue;
    const sample = sampleOf(store, id, SAMPLE_SESSIONS).map(withQuote);
    const label = labelOf(sample, labels.slice(0, DISTINCT_LABELS));
    labels.push(label);
    yield { id, label, quality, verdict, by, ...size, sample };
  }
}

/** The best that were not dismissed. */
export function topThemes(store: Store, limit: number): Theme[] {
  const themes: Theme[] = [];
  for (const theme of eachTheme(store)) if (theme.verdict !== 'dismissed' && themes.push(theme) >= limit) break;
  return themes;
}

/** Every turn, oldest first. */
export function turnsOfTheme(store: Store, id: string): ThemeTurn[] {
  return membersOf(store, id).map(withQuote);
}

function withQuote({ sentence, ...moment }: MemberMoment): ThemeTurn {
  const words = wordsOfMoment(moment);
  return { ...moment, quote: sentencesOf(words)[sentence]?.text ?? words };
}
