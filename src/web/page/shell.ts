// The frame: tabs, live updates and undo.

import { messageOf } from '../../model/errors.js';
import type { Done } from '../deciding.js';
import type { Overview } from '../reading.js';
import { createQueue, createScratch } from './candidate-views.js';
import { createDashboard } from './dashboard.js';
import { fill, h, redrawing } from './dom.js';
import { capitalize } from './format.js';
import { createLessons } from './lessons.js';
import type { Page, View, ViewName } from './page.js';
import { listenForKeys, showShortcuts } from './shortcuts.js';
import { applyTheme, switchTheme } from './theme.js';
import { showToast, toastRegion } from './toast.js';
import { callThrough, type Transport } from './transport.js';
import { button, icon, iconButton, notice } from './widgets.js';

const POLL_MS = 2000;
/** The backlog and the daemon's state change without a write to any journal. */
const STALE_MS = 30_000;
const VIEWS: Record<ViewName, (page: Page, id?: string) => View> = {
  queue: createQueue,
  scratch: createScratch,
  lessons: createLessons,
  dashboard: createDashboard,
};

export function startPage(transport: Transport): void {
  applyTheme();
  new Shell(transport).start();
}

class Shell implements Page {
  readonly call;
  readonly confirmsRisks;
  readonly drafts: Page['drafts'] = new Map();
  overview: Page['overview'] = {
    scratch: 0,
    pending: 0,
    installed: 0,
    decided: 0,
    home: '',
    agents: [],
    forms: {} as Overview['forms'],
  };
  private view: View | undefined;
  private name: ViewName = 'queue';
  private seen = { version: '', at: 0 };
  private readonly undoable: (Done & { message: string; from: ViewName })[] = [];
  private readonly main = h('main');
  private readonly badge = h('span', 'badge');
  private readonly banner = h('div', { class: 'banner', role: 'alert' });
  private readonly showFault = redrawing<string>(this.banner, (fault) => fault && notice('bad', fault));
  private readonly tabs = (Object.keys(VIEWS) as ViewName[]).map((name, index) =>
    h('a', { href: `#${name}`, 'aria-keyshortcuts': index + 1 }, capitalize(name), name === 'queue' && this.badge),
  );

  constructor(transport: Transport) {
    this.call = callThrough(transport);
    this.confirmsRisks = transport.confirmsRisks;
  }

  start(): void {
    const tools = [
      iconButton('undo', 'Undo', 'u', () => this.undo()),
      iconButton('theme', 'Light or dark', 't', switchTheme),
      iconButton('keys', 'Keyboard shortcuts', '?', showShortcuts),
    ];
    const brand = h('span', 'brand', icon('gem'), h('span', '', 'skillmine'));
    const top = h('header', 'top', brand, h('nav', { 'aria-label': 'Views' }, this.tabs), h('div', 'tools', tools));
    fill(document.body, top, this.banner, this.main, toastRegion);
    // An editor's panel does not follow links, so the tabs do not rely on that.
    for (const tab of this.tabs) {
      tab.addEventListener('click', (event) => {
        event.preventDefault();
        event.stopPropagation();
        this.open(viewNamed(tab.hash));
      });
    }
    listenForKeys((by) => this.view?.step?.(by));
    addEventListener('hashchange', () => this.open(viewNamed(location.hash)));
    addEventListener('beforeunload', (event) => {
      if ([...this.drafts.values()].some((draft) => Object.keys(draft).length > 0)) event.preventDefault();
    });
    this.open(viewNamed(location.hash));
    setTimeout(() => this.poll(), POLL_MS);
  }

  open(name: ViewName, id?: string): void {
    this.name = name;
    this.view = VIEWS[name](this, id);
    history.replaceState(null, '', `#${name}`);
    for (const tab of this.tabs) tab.ariaCurrent = tab.hash === `#${name}` ? 'page' : null;
    fill(this.main, this.view.element);
    void this.refresh();
  }

  async refresh(): Promise<void> {
    try {
      // The version comes first, so that a change during the refresh brings on another.
      this.seen = { version: await this.call('version'), at: Date.now() };
      this.overview = await this.call('overview');
      const { pending } = this.overview;
      fill(this.badge, pending > 0 && String(pending));
      document.title = pending > 0 ? `(${pending}) skillmine` : 'skillmine';
      await this.view?.refresh();
      this.showFault('');
    } catch (error) {
      this.fail(error);
    }
  }

  announce(message: string, done: Done): Promise<void> {
    if (done.decision) this.undoable.push({ ...done, message, from: this.name });
    showToast(message, done.decision && button('Undo', () => this.undo()));
    return this.refresh();
  }

  private async undo(): Promise<void> {
    const last = this.undoable.at(-1);
    if (!last?.decision) return showToast('Nothing that was done in this page is left to undo.');
    this.undoable.pop();
    await this.call('undo', { id: last.id, decision: last.decision });
    showToast(`Undone: ${last.message}`);
    this.open(last.from, last.id);
  }

  private async poll(): Promise<void> {
    try {
      const isStale = !document.hidden && Date.now() - this.seen.at > STALE_MS;
      if (isStale || (await this.call('version')) !== this.seen.version) await this.refresh();
    } catch (error) {
      this.fail(error);
    }
    setTimeout(() => this.poll(), POLL_MS);
  }

  private fail(error: unknown): void {
    this.seen.version = '';
    this.showFault(messageOf(error));
  }
}

function viewNamed(hash: string): ViewName {
  return Object.hasOwn(VIEWS, hash.slice(1)) ? (hash.slice(1) as ViewName) : 'queue';
}
