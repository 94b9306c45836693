import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import type { BacklogStatus, ItemState } from '../../features/backlog/index.ts';
import { oneLine } from '../../support/text.ts';

export interface BacklogProps {
  width: number;
  height: number;
  backlog: BacklogStatus;
}

interface Line {
  key: string;
  state?: ItemState;
  text: string;
}

const MARKS: Record<ItemState, { glyph: string; colour?: string }> = {
  running: { glyph: '●', colour: 'cyan' },
  interrupted: { glyph: '‖', colour: 'yellow' },
  failed: { glyph: '✗', colour: 'red' },
  parked: { glyph: '?', colour: 'yellow' },
  open: { glyph: '○' },
  waiting: { glyph: '◌' },
  published: { glyph: '↑', colour: 'green' },
  passed: { glyph: '✓', colour: 'green' },
  skipped: { glyph: '–' },
};
/** The title and the bar. */
const HEAD_ROWS = 2;
const ERROR_ROWS = 4;

/** The rows that the backlog takes from the bottom of the tree's tile: a third at most, and none of a small one. */
export function backlogHeight(backlog: BacklogStatus | null | undefined, available: number): number {
  const most = Math.floor(available / 3);
  if (!backlog || most <= HEAD_ROWS) return 0;
  return Math.min(most, backlog.error ? ERROR_ROWS : HEAD_ROWS + linesOf(backlog).length);
}

export function Backlog({ width, height, backlog }: BacklogProps): ReactElement {
  const { run, error } = backlog;
  const state = run && (run.ending ? (run.ending.cause === 'finished' ? null : 'stopped') : 'running');
  return (
    <Box flexDirection="column" width={width} height={height} overflow="hidden">
      <Text dimColor>{` Backlog${state ? ` · ${state}` : ''} `.padEnd(width, '─').slice(0, width)}</Text>
      {error ? (
        <Box paddingX={1} flexShrink={0}>
          <Text color="red">{oneLine(error)}</Text>
        </Box>
      ) : (
        <Bar width={width} backlog={backlog} />
      )}
      {linesOf(backlog)
        .slice(0, height - HEAD_ROWS)
        .map(({ key, state: its, text }) => (
          <Text key={key} wrap="truncate">
            {its ? <Text color={MARKS[its].colour}>{` ${MARKS[its].glyph} `}</Text> : '     '}
            <Text dimColor={its === 'passed' || its === 'waiting'} color={its ? undefined : 'yellow'}>
              {text}
            </Text>
          </Text>
        ))}
    </Box>
  );
}

function Bar({ width, backlog }: Omit<BacklogProps, 'height'>): ReactElement {
  const { total, failed, published = 0 } = backlog;
  const passed = backlog.passed + published;
  const count = ` ${passed}/${total}`;
  const room = Math.max(0, width - count.length - 2);
  const good = Math.floor((room * passed) / Math.max(total, 1));
  const bad = Math.min(room - good, Math.ceil((room * failed) / Math.max(total, 1)));
  return (
    <Text wrap="truncate">
      <Text color="green">{` ${'█'.repeat(good)}`}</Text>
      <Text color="red">{'▒'.repeat(bad)}</Text>
      <Text dimColor>{'░'.repeat(room - good - bad)}</Text>
      {count}
    </Text>
  );
}

function linesOf({ items }: BacklogStatus): Line[] {
  return items.flatMap(({ id, title, state, reason, tries }) => [
    { key: id, state, text: `${id} ${state === 'running' && tries > 1 ? `(try ${tries}) ` : ''}${title}` },
    ...(reason && state !== 'open' ? [{ key: `${id} reason`, text: reason }] : []),
  ]);
}
