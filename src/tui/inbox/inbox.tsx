import { Text } from 'ink';
import { type Recap, recapLine } from '../../api/recap.ts';
import type { InboxItem } from '../../features/inbox/index.ts';
import { oneLine } from '../../support/text.ts';
import { formatAge } from '../../support/time.ts';
import { BOX_MARGIN, cancels, type Dialog, DialogBox } from '../dialogs/dialog.tsx';
import { spread, style, wrap } from '../styled-text.ts';
import type { Ui } from '../ui.ts';
import { INBOX_MARKS, VERBS } from './marks.ts';
import { clear, isClearable, visit } from './visit.ts';

const MOVES: Record<string, number> = {
  Up: -1,
  k: -1,
  WheelUp: -1,
  Down: 1,
  j: 1,
  Tab: 1,
  WheelDown: 1,
  PageUp: -5,
  PageDown: 5,
  g: Number.NEGATIVE_INFINITY,
  G: Number.POSITIVE_INFINITY,
};
const ENDINGS = [
  ['failed', style.red('✗')],
  ['landed', style.green('✓')],
  ['done', style.green('✓')],
] as const;
const MOST_DETAIL_LINES = 4;

/** All that needs the person, as it changes. The first time after an absence, what ended meanwhile is above it. */
export function inboxDialog(ui: Ui): Dialog {
  const { recap } = ui.store.getState();
  ui.store.setState({ recap: null });
  const itemsNow = (): InboxItem[] => ui.store.getState().snapshot.status.inbox;
  // By key, so that an item which arrives does not slide under the selection.
  const at = (key: string | undefined, place: number): Dialog => {
    const indexIn = (items: InboxItem[]): number => {
      const found = items.findIndex((item) => item.key === key);
      return found < 0 ? Math.min(place, items.length - 1) : found;
    };
    return {
      width: 100,
      live: true,
      view(room) {
        const items = itemsNow();
        const index = indexIn(items);
        const [width, height] = [room.cols - BOX_MARGIN.cols, room.rows - BOX_MARGIN.rows];
        const above = recap ? recapLines(recap, width, items.length > 0 ? height >> 1 : height - 1) : [];
        const list = listLines(items, index, width, height - above.length);
        return (
          <DialogBox title="Inbox" footer={footerOf(items, index)} room={room}>
            <Text>{[...above, ...list].join('\n')}</Text>
          </DialogBox>
        );
      },
      onKey(pressed) {
        const items = itemsNow();
        const index = indexIn(items);
        const item = items[index];
        if (cancels(pressed) || pressed.name === 'q' || pressed.name === 'Enter') {
          if (pressed.name === 'Enter' && item) visit(ui, item, { answerAtOnce: true });
          return null;
        }
        if (pressed.name === 'x' && item && isClearable(item)) clear(ui, item);
        const next = Math.max(0, Math.min(index + (MOVES[pressed.name] ?? 0), items.length - 1));
        return at(items[next]?.key, next);
      },
    };
  };
  return at(itemsNow()[0]?.key, 0);
}

function recapLines(recap: Recap, width: number, height: number): string[] {
  const period = recap.since
    ? `In the ${formatAge(Math.max(60_000, Date.now() - recap.since))} you were away`
    : 'So far';
  const heading = wrap(`${style.bold(`${period}:`)} ${recapLine(recap)}`, width);
  const lines = ENDINGS.flatMap(([part, mark]) =>
    recap[part].map(({ title, detail }) =>
      spread(`  ${mark} ${oneLine(title)}  ${style.dim(`${part} ${detail}`)}`, '', width),
    ),
  );
  const room = Math.max(1, height - heading.length - 1);
  const rest = style.dim(`  and ${lines.length - room + 1} more: agentteam recap`);
  return [...heading, ...(lines.length > room ? [...lines.slice(0, room - 1), rest] : lines), ''];
}

function listLines(items: InboxItem[], selected: number, width: number, height: number): string[] {
  if (items.length === 0) return [style.dim('Nothing needs you.')];
  const first = Math.max(0, selected - height);
  const blocks = items
    .slice(first, selected + height)
    .map((item, at) => itemLines(item, first + at === selected, width));
  const start = blocks.slice(0, selected - first).flat().length;
  const lines = blocks.flat();
  const top = Math.max(0, Math.min(start - (height >> 1) + 1, start, lines.length - height));
  return lines.slice(top, top + height);
}

function itemLines({ kind, title, detail, since, blocking }: InboxItem, selected: boolean, width: number): string[] {
  const { glyph, colour = 'magenta' } = INBOX_MARKS[kind];
  const age = formatAge(Date.now() - since);
  const [head = '', ...rest] = selected ? wrap(title, width - 9) : [title];
  const text = (blocking ? style.bold : style)(head);
  const below = [...rest, ...(detail ? wrap(detail, width - 4) : [])];
  return [
    spread(
      `${selected ? '›' : ' '} ${style[colour](glyph)} ${selected ? style.inverse(text) : text}`,
      style.dim(age),
      width,
    ),
    ...below.slice(0, selected ? MOST_DETAIL_LINES : 1).map((line) => `    ${selected ? line : style.dim(line)}`),
  ];
}

function footerOf(items: InboxItem[], index: number): string {
  const item = items[index];
  if (!item) return 'Esc close';
  const keys = [`Enter ${VERBS[item.kind] ?? 'open'}`, isClearable(item) && 'x clear', 'Esc close'];
  return [...keys, items.length > 1 && `↑↓ ${index + 1}/${items.length}`].filter(Boolean).join(' · ');
}
