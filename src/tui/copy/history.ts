import { setTimeout as sleep } from 'node:timers/promises';
import stringWidth from 'string-width';
import { MESSAGE_MARKS, type Message } from '../../agents/profile.ts';
import { inert } from '../../support/text.ts';
import { pushCell, type Row, type Scrollback } from '../../terminal/cells.ts';
import type { Ui } from '../ui.ts';

const MOST_ROWS = 5000;
/** Keys wait meanwhile. A server that is this slow leaves us with the screen alone. */
const PATIENCE_MS = 3000;
const STYLES: Record<Message['kind'], string> = { prompt: '1', answer: '', call: '36', output: '2' };
const RULE = "── above: from the agent's records ";
const characters = new Intl.Segmenter();
const ASCII = /^[ -~]*$/;

/** An agent that draws on the alternate screen leaves no scrollback, so its own records of the conversation stand in. */
export async function withHistory(ui: Ui, pane: string, screen: Scrollback): Promise<Scrollback> {
  const isRole = ui.store.getState().snapshot.status.roles.some(({ id }) => id === pane);
  if (!isRole || screen.rows.length > (ui.panes.get(pane)?.height ?? 0)) return screen;
  const asked = ui.command<{ messages?: Message[] }>('capture', { role: pane, history: true }).catch(() => null);
  const { messages = [] } = (await Promise.race([asked, sleep(PATIENCE_MS, null)])) ?? {};
  if (messages.length === 0) return screen;

  const { cols } = screen;
  const lines = messages.flatMap(({ kind, text }, index) => {
    const own = inert(MESSAGE_MARKS[kind] + text).split('\n');
    return (index > 0 && kind !== 'output' ? ['', ...own] : own).map((line) => ({ line, style: STYLES[kind] }));
  });
  const above = [...lines.slice(-MOST_ROWS), { line: RULE.padEnd(cols, '─').slice(0, cols), style: '2' }]
    .flatMap(({ line, style }) => rowsOf(line, style, cols).map((row, index) => ({ row, wrapped: index > 0 })))
    .slice(-MOST_ROWS);
  return {
    cols,
    rows: [...above.map(({ row }) => row), ...screen.rows],
    wrapped: [...above.map(({ wrapped }) => wrapped), ...screen.wrapped],
    cursor: { ...screen.cursor, y: screen.cursor.y + above.length },
  };
}

/** Broken at the margin as a terminal would, so that a search or a copy gets the line whole. */
function rowsOf(line: string, style: string, cols: number): Row[] {
  const text = line.replaceAll('\t', '    ');
  if (ASCII.test(text)) {
    const count = Math.max(1, Math.ceil(text.length / cols));
    return Array.from({ length: count }, (_, row): Row => [[text.slice(row * cols, (row + 1) * cols), style]]);
  }
  const rows: Row[] = [];
  let [row, x]: [Row, number] = [[], 0];
  for (const { segment } of characters.segment(text)) {
    const width = ASCII.test(segment) ? 1 : Math.min(2, stringWidth(segment));
    if (x + width > cols) {
      rows.push(row);
      [row, x] = [[], 0];
    }
    if (width > 0) pushCell(row, segment, style, width);
    x += width;
  }
  return [...rows, row];
}
