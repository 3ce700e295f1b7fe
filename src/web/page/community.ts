import type { CommunitySkill } from '../../../state/generated/community.js';
import { type Child, h } from './dom.js';
import { notice, section } from './widgets.js';

/** The address is text and no link, like all that comes from outside. */
export function renderSource({ url, commit, path, shared }: CommunitySkill, isUndecided: boolean): Child {
  const rows = Object.entries({ Repository: url, Folder: path || '/', ...(commit && { Commit: commit }) }).map(
    ([name, value]) => [h('dt', '', name), h('dd', '', h('code', '', value))],
  );
  const caution = isUndecided && notice('warn', 'Someone else wrote this. Read every file before you install it.');
  const update = isUndecided && !!shared?.updates && notice('warn', 'It replaces the version that you have installed.');
  return section(
    'Source',
    commit ? 'As it was at this commit' : 'As it was when you imported it',
    caution,
    update,
    h('dl', 'moment', rows),
  );
}
