import type { Command } from 'commander';

type Module = { addCommands(program: Command, args: string[]): void };
type Entry = [name: string, summary: string, load?: () => Promise<Module>];

/** In the order of the help. */
const GROUPS: Record<string, Entry[]> = {
  Everyday: [
    ['repeats', 'what you keep telling your agents; no model, nothing sent', () => import('./repeats.js')],
    ['mistakes', 'what your agents keep getting wrong; no model, nothing sent', () => import('./mistakes.js')],
    ['review', 'see the queue, and decide on it', () => import('./review.js')],
    ['ui', 'review in a local web page', () => import('./ui.js')],
    ['lessons', 'list, add, edit, archive and restore what is installed', () => import('./lessons.js')],
    ['report', 'whether each installed lesson is loaded, and whether it holds', () => import('./report.js')],
  ],
  'Set-up': [
    ['connect', 'wire hooks and skills into an agent', () => import('./connect.js')],
    ['consent', 'say whether a model may be used', () => import('./consent.js')],
    ['service', 'run the loop as a service', () => import('./service.js')],
    ['config', 'get or set a config key', () => import('./config.js')],
    ['doctor', 'check the set-up, and say how to mend it', () => import('./doctor.js')],
    ['projects', 'list, merge and split the projects seen', () => import('./projects.js')],
    ['disconnect', 'undo connect', () => import('./connect.js')],
    ['uninstall', 'remove all that skillmine put in place', () => import('./connect.js')],
    ['forget', 'remove a project, a session or a text for good', () => import('./forget.js')],
  ],
  'Trying a lesson': [
    ['backtest', 'what a check would have stopped', () => import('./try-out.js')],
    ['recall', 'what would be injected for a prompt', () => import('./try-out.js')],
  ],
  Sharing: [
    ['export', 'commit the approved lessons to a catalog to share', () => import('./share.js')],
    ['import', "queue a catalog's lessons, or skill-extractor's state", () => import('./share.js')],
    ['discover', 'search community skills', () => import('./discover.js')],
  ],
  'For agents and scripts': [
    ['capture', 'queue a lesson that is given on stdin', () => import('./capture.js')],
    ['transcript', 'a bounded, redacted view of a session', () => import('./capture.js')],
    ['hook', 'answer an agent’s hook'],
  ],
};

export const COMMANDS = Object.entries(GROUPS).flatMap(([group, entries]) =>
  entries.map(([name, summary, load]) => ({ group, name, summary, load })),
);
