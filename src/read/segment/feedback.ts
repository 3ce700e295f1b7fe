// Reads a person's words for how the work went. It sets outcomes, and never what a model is shown.

export type Feedback = 'praise' | 'complaint' | null;

/** A verdict opens or closes a message. What lies between is often pasted output. */
const JUDGED_CHARS = 300;

/** Phrases that only look like complaints. They are taken out first. */
const HARMLESS =
  /\bno (?:problems?|worries|rush|need|thanks|errors?|issues?|complaints?|more \w+|longer \w+)\b|\b(?:nothing|not|what(?:'s| is| went)) (?:is |was )?(?:wrong|broken)\b|\b(?:don't|do not) worry\b|\bnot bad\b|\bno hay problema\b|没问题|没有问题|没错|不错|問題な[いし]|нет проблем/gu;

const COMPLAINT = new RegExp(
  [
    /^(?:(?:oh|hmm|um|ah),? )?(?:no|nope|nah|wrong|stop|wait|ugh)\b(?![-_])/,
    /\bstill (?:\w+ ){0,2}(?:broken|fail\w*|not|wrong|crash\w*|missing|errors?|happen\w*|the same|red|\w+n'?t)\b/,
    /\b(?:does|did|is|are|wo|do)(?:n'?t| not) (?:\w+ )?(?:work\w*|help|fix\w*|compile|pass\w*|right|correct)\b/,
    /\b(?:that|this|it)(?:'s| is| was) (?:\w+ )?(?:wrong|broken|incorrect|worse|bad|not (?:what|right|it|how))\b/,
    /\byou (?:\w+ )?(?:didn'?t|did not|forgot|broke|missed|ignored|shouldn'?t|should not|keep|were supposed)\b/,
    /\bwhy (?:did|didn'?t|are|would|do) you\b|\bi (?:already )?(?:told you|said|didn'?t ask)\b|\bnot what i\b/,
    /\b(?:revert|undo) (?:that|this|it|your)\b|\b(?:same|another) error\b|\bnot working\b|\b(?:it|that) (?:broke|failed)\b/,
    /不对|不行|错了|不是这|还是(?:不|报错|失败|有问题)|违反|違う|違います|ダメ|動かない|直ってい?ない|아니[요야,]|틀렸|안 ?돼/,
    /^(?:nein|non|não|нет)(?![\p{L}])|funktioniert (?:immer noch )?nicht|falsch|ne (?:marche|fonctionne) (?:toujours )?pas/u,
    /no funciona|sigue (?:sin|fallando)|está mal|não funciona|non funziona|не работает|неправильно|не так/u,
  ]
    .map((part) => part.source)
    .join('|'),
  'u',
);

const PRAISE =
  /\b(?:thanks|thank you|thx|perfect[oa]?|excellent|awesome|lgtm|well done|danke|merci|parfait|gracias|obrigad[oa])\b|^(?:great|nice|good|cool|works)\b|\b(?:great|good|nice) (?:job|work)\b|\blooks (?:good|great)\b|\b(?:that|it|this) (?:worked|works|fixed it|did it)\b|\bworks (?:now|great|fine)\b|谢谢|完美|很好|可以了|ありがとう|完璧|감사|спасибо|отлично/u;

/** Words that often come with a lasting rule. */
const STANDING_CUE =
  /\b(?:always|never|from now on|going forward|in (?:the )?future|prefer|remember|every time|instead of|we (?:don'?t|use|should))\b|以后|永远|总是|今後|必ず|常に|항상|앞으로|всегда|никогда|\b(?:siempre|nunca|toujours|jamais|immer|niemals|sempre)\b/iu;

/** A complaint outweighs thanks in the same message. */
export function readFeedback(words: string): Feedback {
  const judged =
    words.length > 2 * JUDGED_CHARS ? `${words.slice(0, JUDGED_CHARS)}\n${words.slice(-JUDGED_CHARS)}` : words;
  const text = judged.trim().toLowerCase().replaceAll('’', "'");
  if (COMPLAINT.test(text.replace(HARMLESS, '·'))) return 'complaint';
  return PRAISE.test(text) ? 'praise' : null;
}

export function hasStandingCue(words: string): boolean {
  return STANDING_CUE.test(words);
}
