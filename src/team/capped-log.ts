import { once } from 'node:events';
import { closeSync, constants, mkdtempSync, openSync, rmSync, writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';

/** How much is kept of each end of a command's output. The first error is near the start, and the summary last. */
const END_BYTES = 2 * 1024 * 1024;
/** A process that escaped being ended may hold the pipe open for ever. */
const DRAIN_MS = 1000;

/** A log file that a command cannot flood. */
export class CappedLog {
  /** The descriptor for the command's output. */
  readonly input: number;
  readonly #file: number;
  readonly #pipe: Socket;
  /** The latest chunks, which hold at least `END_BYTES` once there has been that much. */
  readonly #latest: Buffer[] = [];
  #latestBytes = 0;
  #total = 0;

  /** Node's own pipes are sockets, with which a script's `> /dev/stderr` fails. So this makes a real one. */
  static async open(path: string): Promise<CappedLog> {
    const folder = mkdtempSync(join(tmpdir(), 'agentteam-'));
    try {
      await execa('mkfifo', [join(folder, 'output')]);
      return new CappedLog(path, join(folder, 'output'));
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  }

  private constructor(path: string, fifo: string) {
    this.#file = openSync(path, 'w');
    this.#pipe = new Socket({ fd: openSync(fifo, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
    this.input = openSync(fifo, 'w');
    this.#pipe.on('data', (chunk: Buffer) => this.#take(chunk));
  }

  /** Completes the file once the command has ended. */
  async close(): Promise<void> {
    closeSync(this.input);
    const timer = setTimeout(() => setImmediate(() => this.#pipe.destroy()), DRAIN_MS);
    await once(this.#pipe, 'close').catch(() => {});
    clearTimeout(timer);
    const end = Buffer.concat(this.#latest).subarray(-END_BYTES);
    const unwritten = Math.max(0, this.#total - END_BYTES);
    if (unwritten > end.length) this.#write(Buffer.from(`\n[${unwritten - end.length} bytes are left out here]\n`));
    if (unwritten > 0) this.#write(end.subarray(-unwritten));
    closeSync(this.#file);
  }

  #take(chunk: Buffer): void {
    if (this.#total < END_BYTES) this.#write(chunk.subarray(0, END_BYTES - this.#total));
    this.#total += chunk.length;
    this.#latest.push(chunk);
    this.#latestBytes += chunk.length;
    while (this.#latestBytes - (this.#latest[0]?.length ?? 0) >= END_BYTES)
      this.#latestBytes -= this.#latest.shift()?.length ?? 0;
  }

  #write(bytes: Buffer): void {
    try {
      writeSync(this.#file, bytes);
    } catch {
      // A full disk costs the log, and not the command's result.
    }
  }
}
