import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import { split } from 'shlex';
import { messageOf } from '../../support/errors.ts';
import { BOX_MARGIN, cancels, type Dialog, DialogBox } from '../dialogs/dialog.tsx';
import { applyKey, type Edit } from '../dialogs/editor.ts';
import { TextField } from '../dialogs/text-field.tsx';
import type { Size } from '../layout.ts';
import { matching, type PaletteEntry } from './entries.ts';

const MOVES: Record<string, number> = { Up: -1, 'C-p': -1, WheelUp: -1, Down: 1, 'C-n': 1, WheelDown: 1 };
const MOST_ROWS = 10;
const NAME_WIDTH = 17;

interface PaletteState {
  edit: Edit;
  selected: number;
  error?: string;
}

/** Finds a command by a few of its letters, and takes its arguments. Tab completes those from `words`. */
export function palette(entries: PaletteEntry[], words: string[]): Dialog {
  const typed = (before: string): Dialog => at({ edit: { before, after: '' }, selected: 0 });
  const at = (state: PaletteState): Dialog => {
    const { edit, selected } = state;
    const line = (edit.before + edit.after).trimStart();
    const found = matching(entries, line);
    const entry = found[selected];
    const named = entry !== undefined && line.startsWith(`${entry.name} `);
    return {
      width: 84,
      view: (room) => <PaletteView {...state} found={found} named={named} room={room} />,
      onKey(key) {
        const move = MOVES[key.name];
        if (cancels(key)) return null;
        if (move) return at({ edit, selected: (selected + move + found.length) % found.length || 0 });
        if (key.name !== 'Enter' && key.name !== 'Tab') return at({ edit: applyKey(edit, key, false), selected: 0 });
        if (!entry) return at(state);
        const ready = entry.runs === 'when chosen' || (entry.runs === 'when named' && line === entry.name);
        if (!named && (key.name === 'Tab' || !ready)) return typed(`${entry.name} `);
        if (key.name === 'Tab') return typed(completed(line, words));
        try {
          entry.run(named ? split(line).slice(1) : []);
          return null;
        } catch (error) {
          return at({ ...state, error: messageOf(error) });
        }
      },
    };
  };
  return typed('');
}

function completed(line: string, words: string[]): string {
  const start = line.lastIndexOf(' ') + 1;
  const word = words.find((candidate) => candidate.toLowerCase().startsWith(line.slice(start).toLowerCase()));
  return word ? `${line.slice(0, start)}${word} ` : line;
}

type PaletteViewProps = PaletteState & { found: PaletteEntry[]; named: boolean; room: Size };

function PaletteView({ edit, selected, error, found, named, room }: PaletteViewProps): ReactElement {
  const height = Math.max(1, Math.min(MOST_ROWS, room.rows - BOX_MARGIN.rows - 2));
  const top = Math.max(0, selected - height + 1);
  const entry = found[selected];
  return (
    <DialogBox title="Commands" footer="Enter run · Tab complete · ↑↓ · Esc cancel" room={room}>
      <Box>
        <Text color="cyan">: </Text>
        <TextField edit={edit} active width={room.cols - BOX_MARGIN.cols - 2} maxHeight={1} />
      </Box>
      <Text dimColor={!error} color={error ? 'red' : undefined} wrap="truncate">
        {error ?? (entry ? `  ${entry.name} ${entry.usage}` : '  Nothing matches.')}
      </Text>
      <Box flexDirection="column" height={height} overflow="hidden">
        {named && <Text>{entry?.summary}</Text>}
        {(named ? [] : found.slice(top, top + height)).map(({ name, summary }, row) => (
          <Text key={name} wrap="truncate">
            <Text inverse={top + row === selected}>{name.padEnd(NAME_WIDTH)}</Text>
            <Text dimColor>{` ${summary}`}</Text>
          </Text>
        ))}
      </Box>
    </DialogBox>
  );
}
