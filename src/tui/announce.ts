import { basename } from 'node:path';
import { oneLine } from '../support/text.ts';
import type { Ui } from './ui.ts';

const LONGEST_TEXT = 200;

/** Rings the bell and raises a desktop notification for each new thing that needs the person. */
export function announce(store: Ui['store'], write: (bytes: string) => void): void {
  store.subscribe(({ snapshot }, { snapshot: before }) => {
    if (snapshot === before) return;
    const known = new Set(before.status.inbox.map(({ key }) => key));
    const news = snapshot.status.inbox.filter(({ key }) => !known.has(key));
    const heading = `agentteam ${basename(snapshot.status.project)}`;
    if (news.length > 0) write(`${news.map(({ title }) => notification(heading, title, process.env)).join('')}\x07`);
  });
}

/** Both travel in the terminal's own stream, so they cross SSH. A terminal ignores the kind that it does not know. */
export function notification(title: string, text: string, env: NodeJS.ProcessEnv): string {
  // A semicolon would start another field.
  const [heading, body] = [title, text].map((part) =>
    [...oneLine(part).replaceAll(';', ',')].slice(0, LONGEST_TEXT).join(''),
  );
  const terminal = `${env.TERM} ${env.TERM_PROGRAM}`;
  const command = /kitty/.test(terminal)
    ? `99;;${heading}: ${body}`
    : /rxvt|foot/.test(terminal) || env.VTE_VERSION
      ? `777;notify;${heading};${body}`
      : `9;${heading}: ${body}`;
  const sequence = `\x1b]${command}\x1b\\`;
  // tmux hands on only what is wrapped like this, and only with `allow-passthrough on`.
  return env.TMUX ? `\x1bPtmux;${sequence.replaceAll('\x1b', '\x1b\x1b')}\x1b\\` : sequence;
}
