import type { Terminal } from '@xterm/headless';
import { safeAddress } from './links.ts';
import type { RawLine } from './rows.ts';

/** Inserting, deleting and scrolling lines, and moving by tabs. */
const COUNTED_BY_SCREEN = 'LMSTIZ';
/** Repeating the last character. */
const REPEAT = 'b';

interface Core {
  writeSync(data: string | Uint8Array): void;
  /** Unlike the public parser, it hands over the parameters themselves. */
  registerCsiHandler(id: { final: string }, handler: (parameters: { params: Int32Array }) => boolean): unknown;
  coreService: { isCursorHidden: boolean; decPrivateModes: { synchronizedOutput: boolean } };
  _oscLinkService: { registerLink(link: { uri: string }): unknown };
  coreMouseService: { activeEncoding: string };
  buffer: { x: number; y: number; ybase: number; lines: { get(index: number): RawLine | undefined } };
}

/**
 * All that we use of xterm's private core. Its public API lacks these, or allocates on each call. The version is
 * pinned, and test/terminal/xterm-core.test.ts fails if any of them goes.
 */
export class XtermCore {
  readonly #core: Core;

  constructor(terminal: Terminal) {
    this.#core = (terminal as unknown as { _core: Core })._core;
    this.#limitCounts(terminal);
    // xterm numbers links in a table, which grows each time that a program redraws one. With the address itself as
    // the number, it lives as long as its cells do.
    this.#core._oscLinkService.registerLink = ({ uri }) => safeAddress(uri) ?? 0;
  }

  /** The public `write` parses on a later timer. */
  writeNow(data: string | Uint8Array): void {
    this.#core.writeSync(data);
  }

  get cursor(): { x: number; y: number; visible: boolean } {
    const { buffer, coreService } = this.#core;
    return { x: buffer.x, y: buffer.y, visible: !coreService.isCursorHidden };
  }

  get sgrMouse(): boolean {
    return this.#core.coreMouseService.activeEncoding !== 'DEFAULT';
  }

  get synchronizing(): boolean {
    return this.#core.coreService.decPrivateModes.synchronizedOutput;
  }

  /** A negative `y` is in the scrollback. */
  line(y: number): RawLine | undefined {
    const { ybase, lines } = this.#core.buffer;
    return ybase + y < 0 ? undefined : lines.get(ybase + y);
  }

  /** xterm does as many steps as a sequence names, so twelve bytes of a binary file could stop the host for an hour. */
  #limitCounts(size: { cols: number; rows: number }): void {
    for (const final of COUNTED_BY_SCREEN + REPEAT) {
      this.#core.registerCsiHandler({ final }, ({ params }) => {
        const most = final === REPEAT ? size.cols * size.rows : Math.max(size.cols, size.rows);
        params[0] = Math.min(params[0] ?? 0, most);
        return false;
      });
    }
  }
}
