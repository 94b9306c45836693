import { html } from 'hono/html';
import type { TicketDiff } from '../../features/changes/index.ts';
import { inert, oneLine } from '../../support/text.ts';
import type { Html } from './parts.ts';

const MOST_LINES = 5000;
const LONGEST_LINE = 2000;
const LOOKS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk' };

export function diffView({ ticket, patch, notes }: TicketDiff): Html {
  const lines = patch.split('\n');
  const shown = lines.slice(0, MOST_LINES).join('\n');
  const cut =
    lines.length > MOST_LINES ? [`Only ${MOST_LINES} lines are shown. agentteam diff ${ticket} has all.`] : [];
  return html`${[...notes, ...cut].map((note) => html`<p class="note">${oneLine(note)}</p>`)}
    ${patch ? shown.split(/\n(?=diff --git )/).map(fileView) : html`<p class="quiet">There are no changes.</p>`}`;
}

function fileView(patch: string): Html {
  const [first = '', ...rest] = inert(patch).replace(/\n$/, '').split('\n');
  const hunks = rest.findIndex((line) => line.startsWith('@@'));
  const [head, body] = hunks < 0 ? [rest, []] : [rest.slice(0, hunks), rest.slice(hunks)];
  const name = /^diff --git a\/(.*) b\/\1$/.exec(first)?.[1] ?? first.replace('diff --git ', '');
  const count = (sign: string): number => body.filter((line) => line.startsWith(sign)).length;
  const lines = [...head.filter((line) => !/^(?:index|---|\+\+\+) /.test(line)), ...body];
  return html`<details class="file" open data-key="${name}">
    <summary>${name} <span class="added">+${count('+')}</span> <span class="removed">−${count('-')}</span></summary>
    <pre>${lines.map((line) => html`<span class="${LOOKS[line.charAt(0)] ?? ''}">${line.slice(0, LONGEST_LINE)}${line.length > LONGEST_LINE && '…'}</span>`)}</pre>
  </details>`;
}
