// The package is CommonJS: named imports pass the type checker and then fail in Node.
import xterm, { type IBufferCell, type IBufferLine, type Terminal } from '@xterm/headless';
import type { Cursor, Modes, Row, Scrollback } from './cells.ts';
import { followExtraModes } from './extra-modes.ts';
import { STATUS_OSC, STATUS_QUERY, StatusTracker } from './program-status.ts';
import { answerQueries, followThemeMode } from './queries.ts';
import { type RawLine, toRow } from './rows.ts';
import type { ProgramStatus, Screen } from './screen.ts';
import { CurrentUnicode } from './unicode.ts';
import { XtermCore } from './xterm-core.ts';

const SCROLLBACK = 2000;
const CLIPBOARD_OSC = 52;

/** A terminal in memory. A program's output goes no further than this; only cells come out. */
export class Emulator implements Screen {
  title = '';
  lastOutputAt: number | null = null;
  /** What the program last asked to have put on the clipboard. Only the person can put it there. */
  offer: { text: string } | null = null;
  /** How often the program has rung the bell. */
  bells = 0;
  /** Whether the program has asked to be told when the terminal turns dark or light. */
  readonly followsTheme: () => boolean;
  readonly #terminal: Terminal;
  readonly #extraModes: ReturnType<typeof followExtraModes>;
  readonly #core: XtermCore;
  readonly #cell: IBufferCell;
  readonly #status = new StatusTracker();
  /**
   * The lines that have been read since the screen last changed. It is read again before each key is passed on.
   * Not a Map: one that is cleared keeps its next entries alive until a full garbage collection.
   */
  #texts: string[] = [];

  /** `answer` takes the terminal's replies to the program's queries. */
  constructor(cols: number, rows: number, answer: (reply: string) => void = () => {}) {
    const terminal = new xterm.Terminal({
      cols,
      rows,
      scrollback: SCROLLBACK,
      allowProposedApi: true,
      logLevel: 'off',
      windowOptions: { getWinSizeChars: true },
    });
    const unicode = new CurrentUnicode();
    terminal.unicode.register(unicode);
    terminal.unicode.activeVersion = unicode.version;
    terminal.onData(answer);
    terminal.onBell(() => this.bells++);
    terminal.onTitleChange((title) => {
      this.title = title;
    });
    terminal.parser.registerOscHandler(STATUS_OSC, (record) => {
      if (record === '?') answer(STATUS_QUERY);
      else this.#status.read(record);
      return true;
    });
    terminal.parser.registerOscHandler(CLIPBOARD_OSC, (request) => {
      const text = Buffer.from(request.slice(request.indexOf(';') + 1), 'base64').toString();
      if (text) this.offer = { text };
      return true;
    });
    answerQueries(terminal.parser, answer);
    this.followsTheme = followThemeMode(terminal.parser, answer);
    this.#extraModes = followExtraModes(terminal, answer);
    this.#terminal = terminal;
    this.#core = new XtermCore(terminal);
    this.#cell = terminal.buffer.active.getNullCell();
  }

  /** Parses at once. With no backlog, what we read is never older than what has arrived, and a flood slows its source. */
  write(data: string | Uint8Array): void {
    this.lastOutputAt = Date.now();
    this.#texts = [];
    this.#core.writeNow(data);
  }

  resize(cols: number, rows: number): void {
    this.#texts = [];
    this.#terminal.resize(cols, rows);
  }

  get cols(): number {
    return this.#terminal.cols;
  }

  get rows(): number {
    return this.#terminal.rows;
  }

  get status(): ProgramStatus | null {
    return this.#status.current;
  }

  get cursor(): Cursor {
    const { x, y, visible } = this.#core.cursor;
    return { x: Math.min(x, this.cols - 1), y, visible };
  }

  get modes(): Modes {
    const { modes, buffer } = this.#terminal;
    const { kittyKeys, otherKeys, cursorShape } = this.#extraModes();
    return {
      bracketedPaste: modes.bracketedPasteMode,
      applicationCursor: modes.applicationCursorKeysMode,
      alternateScreen: buffer.active.type === 'alternate',
      focusEvents: modes.sendFocusMode,
      mouse: modes.mouseTrackingMode,
      sgrMouse: this.#core.sgrMouse,
      kittyKeys,
      otherKeys,
      cursorShape,
    };
  }

  /** Whether the program is partway through a frame that it wants shown whole. */
  get synchronizing(): boolean {
    return this.#core.synchronizing;
  }

  /** A negative `y` is in the scrollback. */
  rawLine(y: number): RawLine | undefined {
    return y < this.rows ? this.#core.line(y) : undefined;
  }

  row(y: number): Row {
    const line = this.rawLine(y);
    return line ? toRow(line, this.cols) : [];
  }

  scrollback(): Scrollback {
    const ybase = this.#terminal.buffer.active.baseY;
    const ys = Array.from({ length: ybase + this.rows }, (_, index) => index - ybase);
    return {
      cols: this.cols,
      rows: ys.map((y) => this.row(y)),
      wrapped: ys.map((y) => this.isWrapped(y)),
      cursor: { ...this.cursor, y: ybase + this.cursor.y },
    };
  }

  line(y: number): string {
    this.#texts[y] ??= this.rawLine(y)?.translateToString(true, 0, this.cols) ?? '';
    return this.#texts[y];
  }

  isWrapped(y: number): boolean {
    return this.rawLine(y)?.isWrapped ?? false;
  }

  brightText(y: number): string {
    const line = this.#line(y);
    let text = '';
    for (let x = 0; line && x < this.cols; x++) {
      line.getCell(x, this.#cell);
      if (this.#cell.getWidth() > 0) text += (!this.#cell.isDim() && this.#cell.getChars()) || ' ';
    }
    return text.trimEnd();
  }

  dispose(): void {
    this.#terminal.dispose();
  }

  #line(y: number): IBufferLine | undefined {
    const buffer = this.#terminal.buffer.active;
    return buffer.baseY + y < 0 ? undefined : buffer.getLine(buffer.baseY + y);
  }
}
