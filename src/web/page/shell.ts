// The frame: tabs, live updates and undo.

import type { PageRequest } from '../../../state/generated/request.js';
import { messageOf } from '../../core/errors.js';
import { capitalize, plural } from '../../text/cut.js';
import type { Health } from '../dashboard.js';
import type { Overview } from '../reading.js';
import { createDashboard } from './dashboard.js';
import { type Child, fill, h, redrawing } from './dom.js';
import { formatAgo, joinFacts } from './format.js';
import { listenForKeys, showShortcuts } from './keys.js';
import { createLessons, createQueue, createRepeats, createScratch } from './lists.js';
import {
  addressOf,
  type Deciding,
  isUnsaved,
  listState,
  openKept,
  type Page,
  type Part,
  readAddress,
  type Step,
  type ViewName,
} from './page.js';
import { showToast, toastRegion } from './toast.js';
import { callThrough, type Transport } from './transport.js';
import { button, icon, iconButton, notice, quietButton } from './widgets.js';

const POLL_MS = 2000;
/** Refresh at least this often, since the backlog and the loop's state change without a write to any journal. */
const STALE_MS = 30_000;
/** Only the dashboard shows more problems than this. */
const MAX_PROBLEMS = 3;
const VIEWS: Record<ViewName, { key: string; create(page: Page): Part }> = {
  repeats: { key: '0', create: (page) => createRepeats(page, 'repeats') },
  mistakes: { key: '9', create: (page) => createRepeats(page, 'mistakes') },
  queue: { key: '1', create: createQueue },
  scratch: { key: '2', create: createScratch },
  lessons: { key: '3', create: createLessons },
  dashboard: { key: '4', create: createDashboard },
};

export function startPage(transport: Transport): void {
  applyTheme();
  new Shell(transport).start();
}

class Shell implements Page {
  readonly call;
  readonly confirmsRisks;
  readonly kept = openKept();
  /** Set by the first refresh, before any view is created. */
  overview!: Overview;
  private view: Part | undefined;
  private name: ViewName | undefined;
  private seen = { version: '', at: 0 };
  private readonly main = h('main');
  private readonly badge = h('span', 'badge');
  private readonly loop = h('p', 'muted loop');
  private readonly fault = h('div', { class: 'banner', role: 'alert' });
  private readonly alerts = h('div', { class: 'banner', role: 'alert' });
  private readonly showFault = redrawing<string>(this.fault, (fault) => fault && notice('bad', fault));
  private readonly showProblems = redrawing<[Omit<Health, 'daemon'>, unknown]>(this.alerts, ([health]) =>
    this.renderProblems(health),
  );
  private readonly tabs = Object.entries(VIEWS).map(([name, { key }]) =>
    h(
      'a',
      { class: 'chips', href: `#${name}`, 'aria-keyshortcuts': key },
      capitalize(name),
      name === 'queue' && this.badge,
    ),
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
    const brand = h('span', 'chips brand', icon('gem'), h('span', '', 'skillmine'));
    const top = h(
      'header',
      'chips top',
      brand,
      h('nav', { class: 'chips', 'aria-label': 'Views' }, this.tabs),
      h('div', 'tools', tools),
    );
    fill(document.body, top, this.fault, this.alerts, this.main, h('footer', 'foot', toastRegion, this.loop));
    // An editor's panel does not follow links, so the tabs do not rely on that.
    for (const tab of this.tabs) {
      tab.addEventListener('click', (event) => {
        event.preventDefault();
        event.stopPropagation();
        this.open(tab.hash.slice(1) as ViewName);
      });
    }
    listenForKeys((by) => this.view?.step?.(by));
    addEventListener('popstate', () => this.followAddress());
    // A person who comes back may have changed a file by hand, which no journal shows.
    addEventListener('focus', () => this.refresh());
    addEventListener('beforeunload', (event) => {
      if (Object.values(this.kept.drafts).some(isUnsaved)) event.preventDefault();
    });
    this.followAddress();
    setTimeout(() => this.poll(), POLL_MS);
  }

  open(name: ViewName, id?: string): void {
    // A search that was left in that view may hide the item.
    if (id) delete this.kept.lists[name];
    this.goTo(name, id);
  }

  async refresh(): Promise<void> {
    try {
      // Read the version first, so that a change during the refresh triggers another.
      this.seen = { version: await this.call('version'), at: Date.now() };
      this.overview = await this.call('overview');
      const { pending } = this.overview;
      fill(this.badge, pending > 0 && String(pending));
      document.title = pending > 0 ? `(${pending}) skillmine` : 'skillmine';
      await (this.view ?? this.showView()).refresh();
      this.showFault('');
      this.showHealth().catch((error) => this.fail(error));
    } catch (error) {
      this.fail(error);
    }
  }

  announce(message: string, step: Step): Promise<void> {
    const isUndoable = 'draft' in step || step.decision !== null;
    if (isUndoable) this.kept.steps.push({ ...step, message, view: this.name ?? 'queue' });
    const notices = ('notices' in step && step.notices) || [];
    showToast([message, ...notices].join(' '), isUndoable && button('Undo', () => this.undo()));
    return this.refresh();
  }

  async decide(message: string, method: Deciding, request: PageRequest): Promise<void> {
    await this.announce(message, await this.call(method, request));
  }

  private goTo(name: ViewName, id?: string): void {
    history[name === this.name ? 'replaceState' : 'pushState'](null, '', addressOf(name, id));
    this.followAddress();
  }

  private followAddress(): void {
    this.view = undefined;
    if (this.overview) this.showView();
    void this.refresh();
  }

  private showView(): Part {
    const { view, id } = readAddress();
    const name = Object.hasOwn(VIEWS, view) ? (view as ViewName) : this.overview.pending > 0 ? 'queue' : 'repeats';
    if (id) listState(this.kept, name).selected = id;
    history.replaceState(null, '', addressOf(name, id));
    for (const tab of this.tabs) tab.ariaCurrent = tab.hash === addressOf(name) ? 'page' : null;
    this.name = name;
    this.view = VIEWS[name].create(this);
    fill(this.main, this.view.element);
    return this.view;
  }

  private async showHealth(): Promise<void> {
    const { daemon, ...health } = await this.call('health');
    this.showProblems([health, this.name]);
    fill(this.loop, describeLoop(daemon));
  }

  private renderProblems({ problems, loss }: Omit<Health, 'daemon'>): Child {
    const shown = this.name === 'dashboard' ? problems : problems.slice(0, MAX_PROBLEMS);
    const more = problems.length - shown.length;
    const dismiss = quietButton('Dismiss', () => this.call('dismissLoss').then(() => this.refresh()));
    const seeAll = quietButton('See the dashboard', () => this.open('dashboard'));
    return [
      shown.map((problem) => notice('warn', problem, problem === loss && [' ', dismiss])),
      more > 0 && notice('warn', `${plural(more, 'more problem')}. `, seeAll),
    ];
  }

  /** If the undo is refused, its step stays on top, so that trying again never takes back an earlier one. */
  private async undo(): Promise<void> {
    const { steps, drafts } = this.kept;
    const step = steps.at(-1);
    if (!step) return showToast('Nothing that was done in this tab is left to undo.');
    const { message, view, id } = step;
    const drop = (note: string): void => {
      this.kept.steps = this.kept.steps.filter((each) => each !== step);
      showToast(`${note}: ${message}`);
    };
    try {
      if ('draft' in step && isUnsaved(drafts[id])) throw new Error('Save the newer edit first.');
      if ('draft' in step) drafts[id] = step.draft;
      const stood = 'draft' in step || (await this.call('undo', { decision: step.decision ?? '' }));
      drop(stood ? 'Undone' : 'Already undone elsewhere');
      this.goTo(view, id);
    } catch (error) {
      const skip = button('Skip this step', () => drop('Left as it is'));
      showToast(`Not undone. ${messageOf(error)}`, skip, 'bad');
    }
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

function describeLoop(daemon: Health['daemon']): string {
  return joinFacts(
    daemon.running ? 'The background loop is running' : 'No background loop is running',
    daemon.last_pass ? `last pass ${formatAgo(daemon.last_pass)}` : 'no pass on record',
    daemon.next_pass !== null && `next ${formatAgo(daemon.next_pass)}`,
  );
}

function applyTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem('theme') ?? '';
}

function switchTheme(): void {
  const isDark = (): boolean => getComputedStyle(document.body).colorScheme === 'dark';
  const wantsDark = !isDark();
  localStorage.removeItem('theme');
  applyTheme();
  if (isDark() !== wantsDark) localStorage.setItem('theme', wantsDark ? 'dark' : 'light');
  applyTheme();
}
