import { basename } from 'node:path';
import { recapLine } from '../api/recap.ts';
import { formatCost, formatTokens } from '../support/amounts.ts';
import { oneLine } from '../support/text.ts';
import type { Row } from '../terminal/cells.ts';
import { prefixHints } from './actions/bindings.ts';
import type { Keymap } from './actions/keymap.ts';
import { Backlog } from './backlog/backlog.tsx';
import { Divider, dividerGlyphs } from './chrome/divider.tsx';
import { paneLabels } from './chrome/pane-labels.ts';
import { StatusLine, type StatusLineProps } from './chrome/status-line.tsx';
import { Tabs, tabsOf } from './chrome/tabs.tsx';
import { Title, type TitleProps } from './chrome/title.tsx';
import { TooSmall } from './chrome/too-small.tsx';
import { copyHints, copyPosition } from './copy/view.ts';
import { inside, isFolded, type Rect, type Size, SMALLEST_TERMINAL, type Tile, TREE } from './layout.ts';
import type { Regions } from './screen/region.ts';
import type { Layer } from './threads.ts';
import { drawTree, treeProps } from './tree/tree.tsx';
import { treeRect } from './tree-rect.ts';
import { arrangementOf, type UiState } from './ui.ts';

/** The holes in the chrome where panes go. */
export function paneRects(state: UiState): [id: string, Rect][] {
  const tiles = isTooSmall(state.size) ? [] : arrangementOf(state).tiles;
  return tiles.filter((tile) => tile.id !== TREE && !isFolded(tile)).map(({ id, ...tile }) => [id, inside(tile)]);
}

/** Ink's parts of the screen: titles, dividers, the tree, tabs and the status line. */
export function chromeOf(state: UiState, keymap: Keymap, readOnly: boolean, regions: Regions): Layer[] {
  const { cols: width, rows: height } = state.size;
  if (isTooSmall(state.size)) {
    const rows = regions.draw('small', TooSmall, {
      width,
      height,
      detach: `${keymap.prefix} ${keymap.keyOf('detach')}`,
    });
    return [{ x: 0, y: 0, width, height, rows }];
  }
  const { tiles, tabs } = arrangementOf(state);
  const chrome = tiles.flatMap((tile) => tileLayers(tile, tiles, state, regions));
  if (tabs)
    chrome.push({ x: 0, y: 0, width, height: 1, rows: regions.draw('tabs', Tabs, { width, tabs: tabsOf(state) }) });
  chrome.push({ x: 0, y: height - 1, width, height: 1, rows: statusRows(state, keymap, readOnly, regions) });
  return chrome;
}

function isTooSmall({ cols, rows }: Size): boolean {
  return cols < SMALLEST_TERMINAL.cols || rows < SMALLEST_TERMINAL.rows;
}

function tileLayers(tile: Tile, tiles: Tile[], state: UiState, regions: Regions): Layer[] {
  const layers = [{ ...tile, height: 1, rows: regions.draw(`title ${tile.id}`, Title, titleProps(tile, state)) }];
  if (tile.x > 0) {
    const rows = regions.draw(`divider ${tile.id}`, Divider, { width: 1, glyphs: dividerGlyphs(tile, tiles) });
    layers.push({ ...tile, x: tile.x - 1, width: 1, rows });
  }
  if (tile.id === TREE) {
    const rect = treeRect(state, tile);
    layers.push({ ...tile, ...rect, rows: drawTree(regions, treeProps(state, rect)) });
    const { backlog } = state.snapshot.status;
    const below = { width: rect.width, height: inside(tile).height - rect.height };
    if (backlog && below.height > 0) {
      const rows = regions.draw('backlog', Backlog, { ...below, backlog });
      layers.push({ ...tile, ...below, y: rect.y + rect.height, rows });
    }
  }
  return layers;
}

function titleProps({ id, width }: Tile, state: UiState): TitleProps {
  const { snapshot, focus, copies } = state;
  const label = paneLabels(state).find((candidate) => candidate.id === id);
  if (!label) return { width, focused: id === focus, name: snapshot.status.changes.length > 0 ? 'Changes' : 'Tickets' };
  const inHand = snapshot.status.roles.find((role) => role.id === id)?.ticket;
  const task = inHand ? snapshot.tickets.findLast((ticket) => ticket.id === inHand) : undefined;
  const copy = copies[id];
  return {
    width,
    focused: id === focus,
    name: `${label.number} ${label.name}`,
    detail: label.detail,
    state: label.state,
    task: task && { number: task.seq, title: oneLine(task.title) },
    position: copy && copyPosition(copy),
  };
}

function statusRows(state: UiState, keymap: Keymap, readOnly: boolean, regions: Regions): Row[] {
  const { snapshot, size, prefixed, message, serverTrouble, copies, focus } = state;
  const { prefix } = keymap;
  const { tokens, cost } = snapshot.status.usage;
  const copy = copies[focus];
  const scrolling = copy && (copy.prompt || !message) ? copyHints(copy) : null;
  const open = snapshot.tickets.filter(
    (it) => it.state === 'open' || it.state === 'active' || it.state === 'blocked',
  ).length;
  return regions.draw('status', StatusLine, {
    width: size.cols,
    project: oneLine(basename(snapshot.status.project)),
    calls: callsOf(state, keymap),
    figures: [
      `${open} open`,
      ...(tokens ? [`${formatTokens(tokens)} tokens`] : []),
      ...(cost ? [formatCost(cost)] : []),
    ],
    keys: { prefix, help: keymap.keyOf('help') },
    nested: Boolean(process.env.TMUX) && prefix === 'C-b',
    readOnly,
    hints: prefixed ? { mode: prefix, text: prefixHints(keymap) } : scrolling,
    message: message ?? (serverTrouble ? { text: serverTrouble, tone: 'plain' } : null),
  });
}

function callsOf({ snapshot, projects, recap }: UiState, keymap: Keymap): StatusLineProps['calls'] {
  const call = (text: string, id: string, colour: string): StatusLineProps['calls'] => [
    { text: `${text} (${keymap.prefix} ${keymap.keyOf(id)})`, colour },
  ];
  const needs = (count: number): string => (count === 1 ? 'needs you' : 'need you');
  const { length } = snapshot.status.inbox;
  const others = projects.filter(({ needsYou }) => needsYou > 0).map(({ name }) => name);
  const who = others.length > 2 ? `${others.length} projects` : others.join(' and ');
  return [
    ...(length > 0 ? call(`${length} ${needs(length)}`, 'attention', 'magenta') : []),
    ...(who ? call(`${who} ${needs(others.length)}`, 'other-project', 'yellow') : []),
    ...(recap ? call(`while you were away: ${recapLine(recap)}`, 'show-inbox', 'cyan') : []),
  ];
}
