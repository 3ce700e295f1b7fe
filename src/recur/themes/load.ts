import type { Theme, ThemeTurn } from '../../model/theme.js';
import { wordsOfMoment } from '../../model/theme.js';
import type { Store } from '../../store/store.js';
import type { MemberMoment } from '../../store/themes.js';
import { listGrouped, listThemeRecords, membersOf, sampleOf, sizeOf } from '../../store/themes.js';
import { sentencesOf } from '../../text/clauses.js';
import { MIN_SESSIONS } from './count.js';

const SAMPLE_SESSIONS = 60;

/** Best first. Each is read only when it is asked for. */
export function* eachTheme(store: Store): Generator<Theme> {
  const records = listThemeRecords(store);
  for (const { id, quality } of listGrouped(store)) {
    const size = sizeOf(store, id);
    const { verdict, by } = records.get(id) ?? {};
    if (size.sessions >= MIN_SESSIONS)
      yield { id, quality, verdict, by, ...size, sample: sampleOf(store, id, SAMPLE_SESSIONS).map(withQuote) };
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
