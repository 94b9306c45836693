import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import stringWidth from 'string-width';
import type { StateLabel } from './role-label.ts';

export interface TitleProps {
  width: number;
  focused: boolean;
  /** Such as `2 DEV01`. */
  name: string;
  /** Such as the agent. It is the first to give way in a narrow pane. */
  detail?: string;
  state?: StateLabel;
  /** The task in hand. */
  task?: { number: string; title: string };
  /** Where the pane is in its scrollback. */
  position?: string;
}

/** The spaces and dots between the parts, and a little of the line. */
const PADDING = 9;

/** The border above a tile. */
export function Title({ width, focused, name, detail, state, task, position }: TitleProps): ReactElement {
  const standing = state && `${state.text} ${task ? `${task.number} ` : ''}`;
  const spare = width - stringWidth([name, detail, standing, task?.title, position].join('')) - PADDING;
  const shownDetail = task && spare < 0 ? undefined : detail;
  const colour = focused ? 'cyan' : undefined;
  return (
    <Box width={width} height={1} overflow="hidden">
      <Box flexShrink={0}>
        <Text bold color={colour} inverse={focused}>{` ${name} `}</Text>
      </Box>
      {shownDetail && <Text dimColor wrap="truncate">{`${focused ? ' ' : ''}${shownDetail} `}</Text>}
      {state && (
        <Box flexShrink={0}>
          <Text dimColor>{shownDetail ? '· ' : focused ? ' ' : ''}</Text>
          <Text color={state.colour}>{standing}</Text>
        </Box>
      )}
      {task && <Text wrap="truncate">{`${task.title} `}</Text>}
      <Box flexGrow={1} flexBasis={0} overflow="hidden">
        <Text color={colour} dimColor={!focused}>
          {(focused ? '━' : '─').repeat(width)}
        </Text>
      </Box>
      {position && (
        <Box flexShrink={0}>
          <Text inverse color="yellow">
            {position}
          </Text>
        </Box>
      )}
    </Box>
  );
}
