// The labelled lessons and prompts, for the test and the benchmark.
import { readFileSync } from 'node:fs';

const rows = (name) =>
  readFileSync(new URL(name, import.meta.url), 'utf8')
    .split('\n')
    .filter((line) => line && !line.startsWith('#'))
    .map((line) => line.split(' | '));

export function lessonWith(changes = {}) {
  const time = '2026-01-05T10:00:00.000Z';
  const name = changes.name ?? 'use-pnpm';
  return {
    v: 1,
    id: `id-${name}`,
    revision: 1,
    installed: time,
    updated: time,
    status: 'active',
    form: 'memory',
    scope: 'global',
    project_id: '',
    project_path: '',
    name,
    title: 'Use pnpm',
    description: 'Install packages with pnpm.',
    trigger: 'Adding a dependency',
    body: 'Run `pnpm add <name>`.',
    category: 'preference',
    tags: [],
    pinned: false,
    targets: [],
    ...changes,
  };
}

export const lessons = rows('lessons.txt').map(([name, form, title, description, trigger, body, tags]) =>
  lessonWith({ name, form, title, description, trigger, body, tags: tags.split(', ') }),
);

export const promptsOf = (set) => rows(`prompts-${set}.txt`).map(([wanted, prompt]) => ({ wanted, prompt }));

/** `recalled` has the names that each prompt brought. */
export function measure(prompts, recalled) {
  const right = prompts.filter(({ wanted }, index) => recalled[index].includes(wanted)).length;
  const injected = recalled.flat().length;
  const fitting = prompts.filter(({ wanted }) => wanted !== '-').length;
  return { right, injected, fitting, precision: right / injected, found: right / fitting };
}

/**
 * Lessons of realistic size. Each is about two made-up words, and has one word of the labelled lessons in its head
 * and many in its body, so that every real word is common. One in 100 has a guard, and half belong to 50 projects.
 */
export function fillerLessons(count) {
  let seed = 1;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const real = lessons.flatMap(
    ({ title, description, trigger }) => `${title} ${description} ${trigger}`.match(/[a-z]+/gi) ?? [],
  );
  const madeUp = () => `zq${below(20_000).toString(36)}x`;
  const some = (length, word) => Array.from({ length }, word).join(' ');
  return Array.from({ length: count }, (_, index) => {
    const topic = some(2, madeUp);
    return lessonWith({
      name: `filler-${index}`,
      form: index % 3 ? 'memory' : 'skill',
      title: `${topic} ${real[below(real.length)]}`,
      description: `${topic} ${some(10, madeUp)}`,
      trigger: `${topic} ${some(3, madeUp)}`,
      body: some(60, () => (below(4) ? madeUp() : real[below(real.length)])),
      ...(index % 2 && { scope: 'project', project_id: `/work/project-${below(50)}` }),
      ...(index % 100 === 0 && { response_guard: { mode: 'forbidden_terms', forbidden_terms: [madeUp(), madeUp()] } }),
    });
  });
}
