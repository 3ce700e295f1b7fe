// Tells what a person typed from what programs write in the user's place. Each adapter knows its own client's
// marks. These are the signs that hold for any client, plugin or wrapper, in transcripts and in hooks alike.

/** The whole message is elements, as in `<agent-notification>…</agent-notification>`. */
const ELEMENT = /^<([a-zA-Z][\w-]{2,63})[\s>]/;
/** A message that is all HTML was pasted by a person. */
const HTML =
  /^(?:html|head|body|div|span|section|article|main|nav|form|table|button|input|select|label|template|script|style|svg|img|pre|code|ul|ol|li|details|blockquote)$/;
const PROGRAM_OPENING =
  /^(?:\[(?:SYSTEM|BACKGROUND|ALL BACKGROUND|AUTO|Request interrupted)\b[^\]\n]*\]|This session is being continued from|Base directory for this skill:|Stop hook feedback:)/;
/** A comment that a plugin adds to know its own messages again. */
const PROGRAM_MARK = /<!--\s*[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\s*-->\s*$/;
/** A prompt that assigns the model a role. */
const ROLE = /^You are (?:an?|the|acting as an?) [^\n.]{0,120}(?:agent|assistant|reviewer|observer|expert|engineer)\b/;
/** Each opening counts only from this length, since people write short prompts of some of these shapes. */
const TEMPLATES: [opening: RegExp, chars: number][] = [
  [/^---\r?\n(?:name|description|allowed-tools|argument-hint):/, 0],
  [
    /^Review the (?:current code changes \(staged,|code changes (?:against the base branch '|introduced by commit \w{40}))/,
    0,
  ],
  // Codex's scheduled runs, also where they go on in a thread of the user's.
  [/^Automation: [^\n]*\nAutomation ID: /, 0],
  [ROLE, 500],
  // A whole conversation with no request before it, which a tool hands to the agent to analyse.
  [/^(?:[-=#<][^\n]*\n+)?\W{0,4}(?:User|Human)\b[^\n]{0,8}:\s[\s\S]*\n\W{0,4}Assistant\b[^\n]{0,8}:\s/, 500],
  [/^# [^\n]+\n(?:(?:(?!## )[^\n]*\n)*## ){3}/, 1500],
];
const OPENING_CHARS = 10_000;

/** `notice` is no request at all. `template` sets the agent to work, in words that the user did not type. */
export function authorOf(message: string): 'person' | 'notice' | 'template' {
  const text = message.trim();
  if (PROGRAM_OPENING.test(text) || PROGRAM_MARK.test(text.slice(-200)) || isAllElements(text)) return 'notice';
  const opening = text.slice(0, OPENING_CHARS);
  return TEMPLATES.some(([pattern, chars]) => text.length >= chars && pattern.test(opening)) ? 'template' : 'person';
}

/** A headless session that opens so is run by a program, which writes its later turns too. */
export function givesRole(message: string): boolean {
  return ROLE.test(message.trimStart());
}

function isAllElements(text: string): boolean {
  let rest = text;
  for (let tag = ELEMENT.exec(rest)?.[1]; tag && !HTML.test(tag); tag = ELEMENT.exec(rest)?.[1]) {
    const end = rest.lastIndexOf(`</${tag}>`);
    if (end < 0) return false;
    rest = rest.slice(end + tag.length + 3).trimStart();
  }
  return rest === '' && text !== '';
}
