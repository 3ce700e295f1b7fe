// The themes so far, as the sorter is shown them.

import type { Theme } from '../../core/theme.js';
import { wordingsOf } from '../../find/themes/wordings.js';
import { excerpt } from '../../text/cut.js';
import { conceptsOf } from '../../text/terms.js';
import type { Gate } from '../backends/gate.js';
import type { Route } from '../backends/routes.js';
import { type Part, section, sizeOf, takeFitting } from '../prompt.js';
import { materialOfLesson } from '../written.js';

const HEADING = 'Known themes, as id (kind): label';
const LABEL_CHARS = 110;

/** Half of the room goes to the lessons and the largest themes, and the rest to those nearest to these turns. */
export function knownThemes(themes: Theme[], turns: Part[], room: number, gate: Gate, route: Route): Part[] {
  const lines = themes
    .toSorted((a, b) => Number(b.lessons.length > 0) - Number(a.lessons.length > 0))
    .flatMap((theme) => {
      const shown = (theme.sortedBy === 'model' || theme.lessons.length > 0) && nameOf(theme, gate, route);
      return shown ? { text: `- ${shown.id} (${theme.kind}): ${shown.text}`, material: shown.material, theme } : [];
    });
  const largest = new Set(takeFitting(lines, room / 2));
  const words = new Set(sizeOf(lines) > room ? turns.flatMap(({ text }) => conceptsOf(text)) : []);
  const rest = lines
    .filter((line) => !largest.has(line))
    .map((line) => {
      const terms = conceptsOf(line.theme.label);
      const nearness = terms.filter((term) => words.has(term)).length / (terms.length || 1);
      return { ...line, nearness, last: line.theme.turns.at(-1)?.time ?? '' };
    })
    .sort((a, b) => b.nearness - a.nearness || b.last.localeCompare(a.last));
  return section(HEADING, [...largest, ...rest], room);
}

/** Its lesson's name and title, else its label, else something that the user typed: the first that may take the route. */
export function nameOf(theme: Theme, gate: Gate, route: Route): (Part & { id: string }) | undefined {
  const { id, name = id, label, labelFrom, lessons, turns } = theme;
  const choices = [
    ...lessons.map((lesson) => ({
      id: lesson.name,
      text: lesson.title,
      material: materialOfLesson(lesson, gate, route),
    })),
    ...(labelFrom.length > 0 ? [{ id: name, text: label, material: { text: [name, label], from: labelFrom } }] : []),
    ...wordingsOf(turns).flatMap(({ turns: same }) =>
      same.map((turn) => ({ id, text: turn.quote, material: { text: turn.quote, from: [{ ...turn, visited: [] }] } })),
    ),
  ];
  const choice = choices.find(({ material }) => gate.allows(route, material));
  return choice && { id: choice.id, text: excerpt(gate.redact(choice.text), LABEL_CHARS), material: [choice.material] };
}
