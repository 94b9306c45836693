import * as panes from '../../api/panes.ts';
import { plural } from '../../support/text.ts';
import { newTicket } from '../actions/write.ts';
import { firstRowShown } from '../crop.ts';
import { inside } from '../layout.ts';
import { arrangementOf, type Ui } from '../ui.ts';
import { withHistory } from './history.ts';
import { type Copy, moveTo, startCopy } from './state.ts';

/** Fetches a pane's scrollback and shows it. Keys wait meanwhile, or the pane's program would get them. */
export function enterScrollback(ui: Ui, pane: string, { history }: { history: boolean }, then?: () => void): void {
  if (copyOf(ui, pane)) {
    then?.();
    return;
  }
  ui.holdKeys(
    ui.rpc.sendRequest(panes.scrollback, { pane }).then(async (own) => {
      const scrollback = own && history ? await withHistory(ui, pane, own) : own;
      const screen = ui.panes.get(pane);
      if (!scrollback || !screen) return;
      const height = heightOf(ui, pane);
      const top = scrollback.rows.length - screen.height + firstRowShown(screen, height);
      setCopy(ui, pane, startCopy(scrollback, Math.max(0, top), height));
      then?.();
    }),
  );
}

/** A pane's scrollback, fitted to the tile that it has now. */
export function copyOf(ui: Ui, pane: string): Copy | undefined {
  const copy = ui.store.getState().copies[pane];
  return copy && fitted(copy, heightOf(ui, pane));
}

export function fitted(copy: Copy, height: number): Copy {
  return height === copy.height ? copy : moveTo({ ...copy, height }, copy.cursor);
}

/** Undefined goes back to the live screen. */
export function setCopy(ui: Ui, pane: string, copy: Copy | undefined): void {
  ui.store.setState(({ copies }) => ({ copies: { ...copies, [pane]: copy } }));
}

export function copyText(ui: Ui, text: string): void {
  if (!text) return;
  void ui.copy(text).then((fault) => fault && ui.say(fault, 'error'));
  ui.store.setState({ copied: text });
  const lines = text.split('\n').length;
  const amount = lines > 1 ? plural(lines, 'line') : plural([...text].length, 'character');
  const key = (id: string): string => `${ui.prefix} ${ui.keymap.keyOf(id)}`;
  ui.say(`Copied ${amount}. ${key('paste')} pastes, ${key('send-copied')} sends as a ticket.`);
}

/** Fenced, so that nothing in it is read as Markdown or as a ticket's fields. */
export function sendAsTicket(ui: Ui, text: string): void {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  newTicket(ui, `${fence}\n${text}\n${fence}\n`);
}

function heightOf(ui: Ui, pane: string): number {
  const tile = arrangementOf(ui.store.getState()).tiles.find(({ id }) => id === pane);
  return tile ? inside(tile).height : 1;
}
