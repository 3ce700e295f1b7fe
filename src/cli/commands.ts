interface CommandEntry {
  name: string;
  summary: string;
  load(): Promise<{ run(args: string[]): Promise<void> }>;
}

/** In the order of the help. */
export const COMMANDS: readonly CommandEntry[] = [
  {
    name: 'repeats',
    summary: 'what you keep telling your agents; no model, nothing sent',
    load: () => import('./repeats.js'),
  },
  { name: 'review', summary: 'see the queue, and decide on it', load: () => import('./review.js') },
  { name: 'ui', summary: 'review in a local web page', load: () => import('./ui.js') },
  {
    name: 'report',
    summary: 'whether each installed lesson is loaded, and whether it holds',
    load: () => import('./report.js'),
  },
  { name: 'backtest', summary: 'what a check would have stopped', load: () => import('./backtest.js') },
  { name: 'memory', summary: 'list, show, edit, archive and delete memories', load: () => import('./memory.js') },
  { name: 'recall', summary: 'what would be injected for a prompt', load: () => import('./recall.js') },
  { name: 'capture', summary: 'queue a lesson that is given on stdin', load: () => import('./capture.js') },
  { name: 'transcript', summary: 'a bounded, redacted view of a session', load: () => import('./transcript.js') },
  { name: 'discover', summary: 'search community skills', load: () => import('./discover.js') },
  { name: 'connect', summary: 'wire hooks and skills into an agent', load: () => import('./connect.js') },
  { name: 'disconnect', summary: 'take them out again', load: () => import('./disconnect.js') },
  { name: 'hook', summary: 'answer an agent’s hook', load: () => import('./hook.js') },
  { name: 'config', summary: 'get or set a config key', load: () => import('./config.js') },
  { name: 'service', summary: 'run the loop as a service', load: () => import('./service.js') },
  { name: 'doctor', summary: 'check the set-up, and say how to mend it', load: () => import('./doctor.js') },
  { name: 'uninstall', summary: 'remove all that skillmine put in place', load: () => import('./uninstall.js') },
  { name: 'lessons', summary: 'list, edit, archive and restore what is installed', load: () => import('./lessons.js') },
  { name: 'projects', summary: 'list, merge and split the projects seen', load: () => import('./projects.js') },
  { name: 'export', summary: 'commit the approved lessons to a catalog to share', load: () => import('./export.js') },
  {
    name: 'import',
    summary: "queue a catalog's lessons, or skill-extractor's state",
    load: () => import('./import.js'),
  },
  { name: 'forget', summary: 'remove a project, a session or a text for good', load: () => import('./forget.js') },
];
