import { matchAt, type Rule, type Span } from '../rule.js';
import { isStandIn, looksLikeSecret } from '../value-shape.js';

const NAMES = '密码,密碼,密钥,口令,パスワード,비밀번호,пароль,Пароль,mot de passe,Mot de passe,hasło,Hasło'.split(',');
// These scripts put no space after a word, so the value is the run of ASCII that follows.
const NAMED_VALUE = new RegExp(
  `(?:${NAMES.join('|')}) ?(?:是|为|為|は|는|est |to |это )?[ :：=—]{0,4}["'\`“「]?([!#-&(-+\\--[\\]-_a-~]{4,200})`,
  'dy',
);

/** "Password" in languages whose word for it is no identifier. */
export const otherLanguagesRule: Rule = {
  triggers: NAMES,
  find(text: string, at: number, found: Span[]): number {
    const place = matchAt(NAMED_VALUE, text, at)?.indices?.[1];
    if (!place) return at;
    const [start, end] = place;
    const value = text.slice(start, end);
    if (!isStandIn(value) && looksLikeSecret(value)) found.push({ start, end });
    return end;
  },
};
