import type { Status } from '../../../api/status.ts';
import { formatDuration, formatTokens } from '../../../support/amounts.ts';
import { inert, oneLine } from '../../../support/text.ts';

const BAR_WIDTH = 20;
const ERASE_LINE = '\r\x1b[K';
/** With wrapping off, the terminal itself cuts a line that is too long, however wide its characters are. */
const unwrapped = (text: string): string => `\x1b[?7l${text}\x1b[?7h`;

/** Plain lines, and on a terminal a progress bar below them. */
export class Display {
  readonly #stream: NodeJS.WriteStream;
  #bar = '';

  constructor(stream: NodeJS.WriteStream) {
    this.#stream = stream;
  }

  line(text: string): void {
    this.clear();
    this.#stream.write(`${inert(text)}\n`);
  }

  progress({ backlog, roles }: Status): void {
    if (!this.#stream.isTTY || process.env.TERM === 'dumb' || !backlog?.run) return;
    const { failed, run, items } = backlog;
    const passed = backlog.passed + backlog.published;
    const total = backlog.total - backlog.skipped;
    const cells = (count: number): number => Math.floor((BAR_WIDTH * count) / Math.max(total, 1));
    const busy = roles.filter(({ state }) => state !== 'idle');
    const parts = [
      `${('█'.repeat(cells(passed)) + '▒'.repeat(cells(failed))).padEnd(BAR_WIDTH, '░')} ${passed}/${total}`,
      failed > 0 && `${failed} failed`,
      formatDuration(Math.floor((Date.now() - Date.parse(run.started)) / 1000) * 1000),
      run.tokens && `${formatTokens(run.tokens)} tokens`,
      items.flatMap(({ id, state }) => (state === 'running' ? id : [])).join(' '),
      ...busy.map(({ id, state }) => `${id} ${state === 'asking' ? 'needs you' : state}`),
    ];
    const bar = oneLine(parts.filter(Boolean).join(' · '));
    if (bar !== this.#bar) this.#stream.write(ERASE_LINE + unwrapped(bar));
    this.#bar = bar;
  }

  clear(): void {
    if (this.#bar) this.#stream.write(ERASE_LINE);
    this.#bar = '';
  }
}
