/** Claude Code's two marks, inline and fenced. It heeds them anywhere, even in a code block or a comment. */
const LOAD_COMMAND = /(?<!\S)!`[^`]+`|```!(?:[\s\S]*?```|[\s\S]*)/g;

interface LoadCommand {
  /** The indexes of its first and last lines. */
  first: number;
  last: number;
  column: number;
}

/** Finds the commands that Claude Code runs as it loads a skill, before the model has read a word. */
export function findLoadCommands(source: string[]): LoadCommand[] {
  const commands: LoadCommand[] = [];
  let line = 0;
  let lineStart = 0;
  const moveTo = (offset: number): number => {
    while (lineStart + (source[line] as string).length < offset) lineStart += (source[line++] as string).length + 1;
    return line;
  };
  for (const { 0: command, index } of source.join('\n').matchAll(LOAD_COMMAND)) {
    const first = moveTo(index);
    const column = index - lineStart;
    commands.push({ first, column, last: moveTo(index + command.length - 1) });
  }
  return commands;
}
