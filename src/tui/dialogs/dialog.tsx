import { Box, Text } from 'ink';
import type { ReactElement, ReactNode } from 'react';
import { oneLine } from '../../support/text.ts';
import type { Cursor, Row } from '../../terminal/cells.ts';
import type { Key } from '../input/keys.ts';
import type { MouseEvent } from '../input/mouse.ts';
import type { Size } from '../layout.ts';

/** Something over the panes that takes every key. It is a value: a key yields the next one, or null to close. */
export type Dialog = BoxDialog | FullScreen;

interface TakesKeys {
  /** The prefix closes any other dialog, and starts a command. */
  holdsDraft?: boolean;
  /** It stands in for one that is being fetched. */
  loading?: boolean;
  onKey(key: Key): Dialog | null;
}

export interface BoxDialog extends TakesKeys {
  fullScreen?: false;
  /** The width that it would like. */
  width: number;
  /** It shows the snapshot, and is drawn again when that changes. */
  live?: boolean;
  view(room: Size): ReactElement;
}

/** It covers the status line too, so it shows the store's `message` itself. The panes keep their sizes meanwhile. */
interface FullScreen extends TakesKeys {
  fullScreen: true;
  /** Called after every change to the store. */
  rows(size: Size): Row[];
  /** The prefix closes it outright. Without this the prefix counts as Esc. */
  onLeave?(): void;
  /** Read after `rows`. Without it the cursor is hidden. */
  cursor?: Cursor;
  /** Without it the wheel comes as the keys WheelUp and WheelDown. */
  onMouse?(event: MouseEvent): Dialog | null;
}

/** The cells that `DialogBox` keeps for its border, padding, title and footer. */
export const BOX_MARGIN: Size = { cols: 4, rows: 6 };

export function cancels({ name }: Key): boolean {
  return name === 'Escape' || name === 'C-c';
}

interface DialogBoxProps {
  title: string;
  footer: string;
  room: Size;
  children: ReactNode;
}

export function DialogBox({ title, footer, room, children }: DialogBoxProps): ReactElement {
  return (
    <Box flexDirection="column" width={room.cols} borderStyle="round" borderColor="cyan" paddingX={1}>
      <Text bold wrap="truncate">
        {oneLine(title)}
      </Text>
      <Box flexDirection="column" marginY={1}>
        {children}
      </Box>
      <Text dimColor wrap="truncate">
        {footer}
      </Text>
    </Box>
  );
}
