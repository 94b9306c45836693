import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import type { Row } from '../../terminal/cells.ts';
import { VERBS } from '../inbox/marks.ts';
import { type Rect, TREE } from '../layout.ts';
import type { Regions } from '../screen/region.ts';
import type { UiState } from '../ui.ts';
import { linesOf, type TreeLine } from './lines.ts';
import { selectedIndex, type TreeRow, treeRows } from './rows.ts';
import type { TreeState } from './state.ts';

export interface TreeProps {
  width: number;
  height: number;
  /** Only the lines that are on screen. */
  lines: TreeLine[];
  /** The keys while it has the focus, and otherwise what narrows or widens it. */
  footer: string | null;
  /** Shown when there are no lines. */
  empty: string;
}

const TONES = {
  plain: {},
  dim: { dimColor: true },
  note: { color: 'yellow' },
  'needs-you': { color: 'magenta', bold: true },
};

/** Line by line, since drawing a full tree anew would hold up the person's keys whenever a ticket changes. */
export function drawTree(regions: Regions, { lines, empty, ...frame }: TreeProps): Row[] {
  const items = lines.map((line) => ({ width: frame.width, line }));
  const drawn = regions.drawEach('tree lines', Line, items).map(([row = []]) => row);
  const behind = regions.draw('tree', Frame, { ...frame, empty: lines.length === 0 ? empty : '' });
  return [...drawn, ...behind.slice(drawn.length)];
}

function Frame({ width, height, footer, empty }: Omit<TreeProps, 'lines'>): ReactElement {
  return (
    <Box flexDirection="column" width={width} height={height}>
      <Box padding={empty ? 1 : 0}>
        <Text dimColor>{empty}</Text>
      </Box>
      <Box flexGrow={1} />
      {footer && (
        <Text dimColor wrap="truncate">
          {` ${footer}`}
        </Text>
      )}
    </Box>
  );
}

function Line({ width, line }: { width: number; line: TreeLine }): ReactElement {
  const { lead, mark, text, tone, aside, selected } = line;
  return (
    <Box width={width} paddingRight={1}>
      <Box flexShrink={0}>
        <Text dimColor>{lead}</Text>
        {mark && <Text color={mark.colour}>{`${mark.glyph} `}</Text>}
      </Box>
      <Box flexGrow={1}>
        <Text {...TONES[tone]} inverse={selected} wrap="truncate">
          {text}
        </Text>
      </Box>
      {aside && (
        <Box flexShrink={0}>
          <Text dimColor>{` ${aside}`}</Text>
        </Box>
      )}
    </Box>
  );
}

/** The lines around the selection, or the first ones while the tree does not have the focus. */
export function treeProps({ snapshot, tree, focus, now }: UiState, { width, height }: Rect): TreeProps {
  const focused = focus === TREE;
  const rows = treeRows(snapshot, tree);
  const anchor = focused ? selectedIndex(rows, tree) : 0;
  const footer = footerOf(tree, focused, rows[anchor]);
  const room = footer ? height - 1 : height;
  const context = { width, now, status: snapshot.status, selected: focused ? rows[anchor] : undefined };
  const linesFrom = (start: number, end: number): TreeLine[] =>
    rows.slice(Math.max(0, start), Math.max(0, end)).flatMap((row) => linesOf(row, context));
  const before = linesFrom(anchor - room, anchor);
  const lines = [...before, ...linesFrom(anchor, anchor + room)];
  const line = Math.min(tree.line ?? room >> 1, room - 1);
  const top = Math.max(0, Math.min(before.length - line, lines.length - room));
  const empty = tree.filter
    ? 'Nothing fits the filter.'
    : 'No tickets yet. Tell the first pane what you want, and the work appears here.';
  return { width, height, footer, empty, lines: lines.slice(top, top + room) };
}

function footerOf({ filter, typing, archive }: TreeState, focused: boolean, row: TreeRow | undefined): string | null {
  if (typing && focused) return `/${filter}▏${filter ? '' : ' a role, a state or text'}`;
  const modes = [filter && `/${filter}`, archive && '+archive'];
  const enter = `Enter ${(row?.need && row.change === row.key && VERBS[row.need.kind]) || 'read'}`;
  const first = row?.need?.kind === 'approval' && !row.change ? 'a review' : enter;
  const keys = focused ? [first, '? keys', filter ? 'Esc clear' : '/ filter', row?.change ? 'R revise' : 'd diff'] : [];
  return [...modes, ...keys].filter(Boolean).join(' · ') || null;
}
