import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import { oneLine } from '../../support/text.ts';
import type { Key } from '../input/keys.ts';
import type { Size } from '../layout.ts';
import { BOX_MARGIN, cancels, type Dialog, DialogBox } from './dialog.tsx';
import { applyKey, type Edit } from './editor.ts';
import { TextField } from './text-field.tsx';

export interface Field {
  name: string;
  label: string;
  value: string;
  /** The value is one of these, chosen with the arrows. */
  choices?: string[];
  multiline?: boolean;
  /** Where the cursor is. At the end, if absent. */
  cursor?: number;
}

export interface Form {
  title: string;
  fields: Field[];
  submit(fields: Field[]): void;
  error?: string;
  /** Styled lines above the fields, such as the question that is being answered. */
  context?(width: number): string[];
  /** How many of them are scrolled out of sight. */
  scrolled?: number;
}

interface Above {
  lines: string[];
  height: number;
}

const LABEL_WIDTH = 10;
/** The rows that a long context leaves for the answer to grow into. */
const LEAST_TO_TYPE_IN = 3;
const SCROLLS: Record<string, number> = { PageUp: -1, WheelUp: -1, PageDown: 1, WheelDown: 1 };
const MOVES: Record<string, number> = { Tab: 1, Down: 1, 'S-Tab': -1, Up: -1 };

/** A few fields to fill in. It starts in the first one that takes text. */
export function form(
  options: Form,
  active = Math.max(
    0,
    options.fields.findIndex(({ choices }) => !choices),
  ),
): Dialog {
  const { fields, scrolled = 0 } = options;
  // Only `view` learns the room.
  let above: Above = { lines: [], height: 0 };
  return {
    width: 80,
    holdsDraft: true,
    view(room) {
      const lines = options.context?.(room.cols - BOX_MARGIN.cols) ?? [];
      const free = room.rows - BOX_MARGIN.rows - fields.length - LEAST_TO_TYPE_IN - 1;
      above = { lines, height: Math.min(lines.length, Math.max(1, free)) };
      return <FormView {...options} above={above} active={active} room={room} />;
    },
    onKey(key) {
      if (key.name === 'Enter') options.submit(fields);
      if (key.name === 'Enter' || cancels(key)) return null;
      const scroll = SCROLLS[key.name];
      if (scroll) {
        const top = scrolled + scroll * Math.max(1, above.height >> 1);
        return form({ ...options, scrolled: Math.max(0, Math.min(top, above.lines.length - above.height)) }, active);
      }
      const move = MOVES[key.name];
      if (move) return form(options, (active + move + fields.length) % fields.length);
      return form(
        { ...options, fields: fields.map((field, index) => (index === active ? edited(field, key) : field)) },
        active,
      );
    },
  };
}

function editOf({ value, cursor = value.length }: Field): Edit {
  return { before: value.slice(0, cursor), after: value.slice(cursor) };
}

function edited(field: Field, key: Key): Field {
  const { choices, value } = field;
  if (!choices) {
    const { before, after } = applyKey(editOf(field), key, field.multiline ?? false);
    return { ...field, value: before + after, cursor: before.length };
  }
  const step = key.name === 'Left' ? -1 : key.name === 'Right' || key.name === 'Space' ? 1 : 0;
  return { ...field, value: choices.at((choices.indexOf(value) + step) % choices.length) ?? value };
}

function FormView(props: Form & { above: Above; active: number; room: Size }): ReactElement {
  const { title, fields, error, above, scrolled = 0, active, room } = props;
  const shown = above.lines.slice(scrolled, scrolled + above.height);
  const width = room.cols - BOX_MARGIN.cols - LABEL_WIDTH;
  const tallest = Math.max(1, Math.min(12, room.rows - BOX_MARGIN.rows - fields.length - shown.length));
  const current = fields[active];
  const extra = current?.choices ? ' · ←→ choose' : current?.multiline ? ' · C-j new line' : '';
  const more = shown.length < above.lines.length ? ` · PgDn ${scrolled + shown.length}/${above.lines.length}` : '';
  return (
    <DialogBox
      title={title}
      footer={`Enter send · Esc cancel${fields.length > 1 ? ' · Tab next' : ''}${more}${extra}`}
      room={room}
    >
      {shown.length > 0 && <Text>{`${shown.join('\n')}\n`}</Text>}
      {fields.map((field) => (
        <Box key={field.name}>
          <Box width={LABEL_WIDTH} flexShrink={0}>
            <Text
              color={field === current ? 'cyan' : undefined}
            >{`${field === current ? '›' : ' '} ${field.label}`}</Text>
          </Box>
          {field.choices ? (
            <Text inverse={field === current}>{`‹ ${field.value} ›`}</Text>
          ) : (
            <TextField
              edit={editOf(field)}
              active={field === current}
              width={width}
              maxHeight={field.multiline ? tallest : 1}
            />
          )}
        </Box>
      ))}
      {error && <Text color="red">{oneLine(error)}</Text>}
    </DialogBox>
  );
}
