import { Text } from 'ink';
import { messageOf } from '../../support/errors.ts';
import { openDialog, openUnseen, type Ui } from '../ui.ts';
import { type BoxDialog, cancels, type Dialog, DialogBox } from './dialog.tsx';

/** What comes sooner than this needs no box to announce it, and the box would only flicker. */
const UNNOTICED_MS = 80;

/**
 * Takes the keys at once, and opens a dialog when it has been fetched. Nothing that is typed meanwhile reaches a pane
 * or the dialog. `fetch` may give a line for the status bar instead.
 */
export function openWhenReady(ui: Ui, title: string, fetch: () => Promise<Dialog | string>): void {
  const waiting = (view: Pick<BoxDialog, 'width' | 'view'>): Dialog => {
    const self: Dialog = { ...view, loading: true, onKey: (key) => (cancels(key) ? null : self) };
    return self;
  };
  const invisible = waiting({ width: 0, view: () => <Text /> });
  const box = waiting({
    width: 44,
    view: (room) => (
      <DialogBox title={title} footer="Esc cancel" room={room}>
        <Text dimColor>Keys are ignored until it is here.</Text>
      </DialogBox>
    ),
  });
  const isWanted = (): boolean => [invisible, box].some((it) => it === ui.store.getState().dialog);
  const finish = (result: Dialog | string, tone?: 'error'): void => {
    clearTimeout(timer);
    if (isWanted()) openUnseen(ui, typeof result === 'string' ? null : result);
    if (typeof result === 'string') ui.say(result, tone);
  };
  const timer = setTimeout(() => isWanted() && openDialog(ui, box), UNNOTICED_MS);
  openDialog(ui, invisible);
  fetch().then(finish, (error) => finish(messageOf(error), 'error'));
}
