import { commands, type ExtensionContext, StatusBarAlignment, type WebviewPanel, window, workspace } from 'vscode';
import { plural } from '../../src/text/cut.js';
import type { Results } from '../../src/web/api.js';
import { Bridge } from './bridge.js';
import { openPanel } from './panel.js';

const POLL_MS = 60_000;
const REVIEW = 'skillmine.review';
const MAX_REMEMBERED = 1000;

export function activate(context: ExtensionContext): void {
  const bridge = new Bridge(() => workspace.getConfiguration('skillmine').get<string>('path') || 'skillmine');
  const item = window.createStatusBarItem('skillmine.queue', StatusBarAlignment.Left);
  let panel: WebviewPanel | undefined;

  const update = async (): Promise<void> => {
    const answer = await bridge.send('candidates', { status: 'pending' });
    if ('error' in answer) {
      Object.assign(item, { text: '$(warning) skillmine', tooltip: answer.message });
      return;
    }
    const ids = (answer.result as Results['candidates']).rows.map(({ id }) => id);
    Object.assign(item, {
      text: `$(ruby) ${ids.length}`,
      tooltip: `skillmine: ${plural(ids.length, 'candidate')} to review`,
    });
    if (window.state.focused) await announce(context, ids, panel?.visible === true);
  };
  const review = (): void => {
    panel?.reveal();
    if (panel) return;
    panel = openPanel(context.extensionUri, bridge.send, update);
    panel.onDidDispose(() => {
      panel = undefined;
    });
  };

  const timer = setInterval(() => window.state.focused && update(), POLL_MS);
  context.subscriptions.push(
    bridge,
    item,
    { dispose: () => clearInterval(timer) },
    commands.registerCommand(REVIEW, review),
    window.onDidChangeWindowState(({ focused }) => focused && update()),
    workspace.onDidChangeConfiguration((event) => {
      if (!event.affectsConfiguration('skillmine.path')) return;
      bridge.dispose();
      void update();
    }),
  );
  Object.assign(item, { name: 'skillmine', command: REVIEW, text: '$(ruby)' }).show();
  void update();
}

/** Announces each new candidate once, across windows. It quotes no mined text, since a notice turns text into links. */
async function announce({ globalState }: ExtensionContext, ids: string[], isInView: boolean): Promise<void> {
  const seen = globalState.get<string[]>('seen', []);
  const fresh = ids.filter((id) => !seen.includes(id));
  if (fresh.length === 0) return;
  await globalState.update('seen', [...new Set([...ids, ...seen])].slice(0, Math.max(ids.length, MAX_REMEMBERED)));
  if (isInView || !workspace.getConfiguration('skillmine').get('notify')) return;
  const message = `skillmine has ${plural(fresh.length, 'new candidate')} to review.`;
  if (await window.showInformationMessage(message, 'Review')) await commands.executeCommand(REVIEW);
}
