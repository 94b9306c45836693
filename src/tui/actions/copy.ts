import { inert } from '../../support/text.ts';
import { PASTE_END, PASTE_START } from '../../terminal/cells.ts';
import { copyKey } from '../copy/keys.ts';
import { copyText, enterScrollback, sendAsTicket } from '../copy/mode.ts';
import { focusOn } from '../focus.ts';
import { TREE } from '../layout.ts';
import type { Ui } from '../ui.ts';
import type { Binding } from './binding.ts';

export const COPY_BINDINGS: Binding[] = [
  { id: 'scroll', keys: ['['], summary: 'scroll back, search and copy', hint: 'scroll', run: (ui) => scroll(ui) },
  {
    id: 'scroll-page',
    keys: ['PageUp'],
    summary: 'scroll back one page',
    run: (ui) => scroll(ui, () => copyKey(ui, { name: 'PageUp', text: '' })),
  },
  { id: 'paste', keys: [']'], summary: 'paste what was copied', run: withCopied(paste) },
  { id: 'send-copied', keys: ['S'], summary: 'send what was copied as a ticket', run: withCopied(sendAsTicket) },
  {
    id: 'accept-copy',
    keys: ['y'],
    summary: "copy what a pane's program has offered",
    run(ui) {
      const { offer } = ui.store.getState();
      if (offer) copyText(ui, inert(offer));
      else ui.say('No program has offered anything to copy.', 'error');
    },
  },
];

function scroll(ui: Ui, then?: () => void): void {
  const { lastPane } = ui.store.getState();
  focusOn(ui, lastPane);
  enterScrollback(ui, lastPane, { history: true }, then);
}

function withCopied(use: (ui: Ui, text: string) => void): Binding['run'] {
  return (ui) => {
    const { copied } = ui.store.getState();
    if (copied) use(ui, copied);
    else ui.say('Nothing has been copied yet.', 'error');
  };
}

function paste(ui: Ui, text: string): void {
  const { focus } = ui.store.getState();
  const bytes = Buffer.from(text.replaceAll('\n', '\r')).toString('latin1');
  const bracketed = ui.panes.get(focus)?.modes.bracketedPaste;
  if (focus !== TREE) ui.type(focus, bracketed ? PASTE_START + bytes + PASTE_END : bytes);
}
