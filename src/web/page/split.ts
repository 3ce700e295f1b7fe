// A list beside the one item that is selected in it.
import type { Rows } from '../reading.js';
import { type Child, fill, h, redrawing } from './dom.js';
import { addressOf, isUnsaved, type ListState, listState, type Page, type Part, type ViewName } from './page.js';
import { showError } from './toast.js';
import { emptyState, icon, segmented } from './widgets.js';

const MAX_QUERY_CHARS = 1000;
const ARROWS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1, Home: -Infinity, End: Infinity };

interface SplitOptions<T extends { id: string }> {
  view: ViewName;
  label: string;
  /** What one row is, the search box's label, and each filter's label. The usual filter is the empty one. */
  search?: { noun: string; label: string; filters: Record<string, string> };
  load(state: ListState): Promise<Rows<T>>;
  /** Neighbours with the same group stand under one heading. */
  groupOf?(row: T): string;
  renderRow(row: T): Child;
  /** For a list that is empty with no search or filter. */
  renderEmpty(): Child;
  openPane(id: string): Part;
}

export class Split<T extends { id: string }> implements Part {
  readonly element;
  private readonly state: ListState;
  private rows: T[] = [];
  private pane: Part | undefined;
  private turn = 0;
  private readonly list;
  private readonly detail = h('div', 'detail', h('p', 'more muted', 'Loading…'));
  private readonly more = h('p', { class: 'more muted', hidden: true }, 'There are more. Search to find them.');
  private readonly drawRows;

  constructor(
    private readonly page: Page,
    private readonly options: SplitOptions<T>,
  ) {
    const { view, label } = options;
    this.state = listState(page.kept, view);
    this.list = h('div', { class: 'rows', role: 'listbox', tabindex: 0, 'aria-label': label });
    this.drawRows = redrawing<T[]>(this.list, (rows) => rows.map((row, index) => this.renderRow(row, index)));
    this.element = h('div', 'split', h('aside', 'side', this.renderControls(), this.list, this.more), this.detail);
    this.list.addEventListener('keydown', (event) => {
      const by = ARROWS[event.key];
      if (!by) return;
      event.preventDefault();
      this.step(by);
    });
  }

  async refresh(): Promise<void> {
    const turn = ++this.turn;
    const { rows, more } = await this.options.load(this.state);
    if (turn !== this.turn || !this.element.isConnected) return;
    const [{ selected }, before] = [this.state, this.rows];
    const position = before.findIndex(({ id }) => id === selected);
    const isListed = (id: string | undefined): boolean => rows.some((row) => row.id === id);
    // What is being edited stays open, even if it has left the list.
    const stays = isListed(selected) || (this.pane && this.page.kept.drafts[selected ?? '']);
    const neighbours = position < 0 ? [] : [...before.slice(position), ...before.slice(0, position).reverse()];
    this.rows = rows;
    this.drawRows(rows);
    this.more.hidden = !more;
    await this.select(stays ? selected : (neighbours.find(({ id }) => isListed(id)) ?? rows[0])?.id);
  }

  step(by: number): void {
    const index = this.rows.findIndex(({ id }) => id === this.state.selected) + by;
    const row = this.rows[Math.max(0, Math.min(this.rows.length - 1, index))];
    if (row) this.select(row.id).catch(showError);
  }

  private async select(id: string | undefined): Promise<void> {
    const isNew = id !== this.state.selected || !this.pane;
    const isFiltered = this.state.query.trim() !== '' || !['', 'all'].includes(this.state.show);
    this.state.selected = id;
    if (isNew) history.replaceState(null, '', addressOf(this.options.view, id));
    this.element.classList.toggle('bare', id === undefined && !this.options.search);
    this.list.removeAttribute('aria-activedescendant');
    for (const option of this.list.querySelectorAll<HTMLElement>('[role=option]')) {
      const isSelected = option.dataset.id === id;
      option.ariaSelected = String(isSelected);
      option.classList.toggle('unsaved', !isSelected && isUnsaved(this.page.kept.drafts[option.dataset.id ?? '']));
      if (isSelected) this.list.setAttribute('aria-activedescendant', option.id);
      if (isSelected && isNew) option.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    }
    if (isNew) {
      const hadFocus = this.detail.contains(document.activeElement);
      this.pane = id === undefined ? undefined : this.options.openPane(id);
      fill(this.detail, this.pane?.element ?? (isFiltered ? this.renderNoMatch() : this.options.renderEmpty()));
      if (hadFocus) this.list.focus();
    }
    await this.pane?.refresh();
  }

  private renderControls(): Child {
    const { search } = this.options;
    if (!search) return null;
    const change = (changes: Partial<ListState>): void => {
      Object.assign(this.state, changes);
      // Forget the old rows, so that the best match is selected and not a neighbour of the old selection.
      this.rows = [];
      this.refresh().catch(showError);
    };
    const { label, filters } = search;
    const input = h('input', {
      type: 'search',
      value: this.state.query,
      placeholder: label,
      maxlength: MAX_QUERY_CHARS,
    });
    Object.assign(input, { ariaLabel: label }).addEventListener('input', () => change({ query: input.value }));
    const box = h('label', 'chips search', icon('search'), input, h('kbd', { 'aria-hidden': 'true' }, '/'));
    const choices = segmented('Show', filters, this.state.show, (show) => change({ show }));
    return h('div', 'stack controls', box, choices);
  }

  private renderNoMatch(): Child {
    return emptyState('search', `No ${this.options.search?.noun} matches`, 'Try fewer words, or another filter.');
  }

  private renderRow(row: T, index: number): Child {
    const { renderRow, groupOf } = this.options;
    const option = h('div', { class: 'row', role: 'option', id: `row-${index}`, 'data-id': row.id }, renderRow(row));
    option.addEventListener('click', () => this.select(row.id).catch(showError));
    const [group, before] = [row, this.rows[index - 1]].map((each) => each && groupOf?.(each));
    return [group !== before && h('div', { class: 'group', role: 'presentation' }, group), option];
  }
}
