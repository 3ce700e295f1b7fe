/** A flag, or a command whose work the page does itself. */
const FOR_THE_TERMINAL = /(?:^|\s)--[a-z]|"skillmine (?:review|lessons)\b/;

/** A message without the sentences that only help on a command line. The first is the cause, and always stays. */
export function forThePage(message: string): string {
  return message
    .split(/(?<=\.) (?=[A-Z"])/)
    .filter((sentence, index) => index === 0 || !FOR_THE_TERMINAL.test(sentence))
    .join(' ');
}
