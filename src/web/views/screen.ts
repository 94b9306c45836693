import { html } from 'hono/html';
import type { ShownScreen } from '../../api/host.ts';
import { inert, oneLine } from '../../support/text.ts';
import type { PageState } from '../feed.ts';
import { button, type Html, pinned } from './parts.ts';
import { roleBadges } from './roles.ts';

const MOVES = { '↑': 'up', '↓': 'down', '←': 'left', '→': 'right', Tab: 'tab', Space: 'space' };
/** The number of an option, after any frame or pointer. */
const OPTION = /^[^\p{L}\p{N}\n]*([1-9])[.)] /gmu;

/** A role's screen as text, with keys for as long as it shows a dialog. */
export async function screenView({ snapshot, read }: PageState, role: string): Promise<Html> {
  const { text, dialog } = await read<ShownScreen>('dialog-read', { role });
  const status = snapshot.status.roles.find(({ id }) => id === role);
  // Padding and frames are as wide as the pane, and would wrap into many empty lines.
  const fitted = inert(text)
    .replace(/ +[│┃]?$/gm, '')
    .replace(/([─━═╌▀▄])\1{30,}/g, (_, line: string) => line.repeat(30))
    .replace(/\n{3,}/g, '\n\n');
  const screen = html`<pre class="screen" tabindex="0">${fitted}</pre>`;
  return html`<div class="line"><h3>${oneLine(role)}</h3>${status && roleBadges(status)}</div>
    <p class="quiet">${oneLine(status?.why ?? '')}</p>
    ${dialog ? pinned(`dialog ${role}`, dialog, html`${screen}${keysView(role, dialog, text)}`) : screen}`;
}

function keysView(role: string, dialog: string, text: string): Html {
  const key = (label: string, name = label): Html => button(label, 'dialog-answer', { role, dialog, key: name });
  const options = [...new Set([...text.matchAll(OPTION)].map(([, number = '']) => number))].sort();
  return html`<div class="keys arriving">
    <div class="line">${[...options, 'y', 'n'].map((it) => key(it))}</div>
    <div class="line">${Object.entries(MOVES).map(([label, name]) => key(label, name))}</div>
    <div class="line">${key('Esc', 'escape')}${key('Enter', 'enter')}</div>
  </div>`;
}
