import { randomUUID } from 'node:crypto';
import { closeSync, constants, openSync, readSync, writeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { constants as os } from 'node:os';
import { resolve } from 'node:path';
import { type IPty, spawn } from 'node-pty';
import which from 'which';
import { UserError } from '../support/errors.ts';
import { InputQueue } from './input-queue.ts';
import { TAG_VARIABLE } from './process-tag.ts';
import { endProcesses } from './processes.ts';

export interface Program {
  command: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Its process tag, if that must be known before it starts. */
  tag?: string;
}

export interface PtyListener {
  output(data: string): void;
  /** `cause` reads like "exit code 1" or "SIGKILL". */
  exit(cause: string): void;
}

/** What node-pty has on Unix, and leaves out of its types. */
type UnixPty = IPty & { fd: number; ptsName: string; _socket: Socket };

/** More than a PTY holds. What the program left running may print for ever. */
const MOST_LEFT = 1 << 20;

export class MissingProgram extends UserError {}

/** A program on a pseudo-terminal. All of node-pty's traps are handled here. */
export class Pty {
  readonly tag: string;
  readonly #pty: UnixPty;
  readonly #input = new InputQueue((bytes) => (this.#open ? writeSync(this.#pty.fd, bytes) : bytes.length));
  #running = true;

  constructor({ command, cwd, env, tag = randomUUID() }: Program, cols: number, rows: number, listener: PtyListener) {
    this.tag = tag;
    const [name = '', ...args] = command;
    // node-pty reports a missing program only as exit code 1.
    const file = which.sync(name.includes('/') ? resolve(cwd, name) : name, { path: env.PATH, nothrow: true });
    if (!file) throw new MissingProgram(`the program "${name}" was not found, or may not be run`);
    this.#pty = spawn(file, args, {
      name: 'xterm-256color',
      cols,
      rows,
      cwd,
      env: { ...env, [TAG_VARIABLE]: this.tag },
      // Only so does it set IUTF8, without which Backspace at a plain prompt takes one byte of a character.
      encoding: 'utf8',
    }) as UnixPty;
    // Unless someone holds the slave side open, the last output of an exiting program is often lost.
    const slave = openSync(this.#pty.ptsName, constants.O_RDWR | constants.O_NOCTTY);
    readToEndBeforeClosing(this.#pty);
    this.#pty.onData((data) => listener.output(data));
    this.#pty.onExit(({ exitCode, signal }) => {
      this.#running = false;
      closeSync(slave);
      const signalName = Object.entries(os.signals).find(([, number]) => number === signal)?.[0];
      listener.exit(signalName ?? `exit code ${exitCode}`);
    });
  }

  get pid(): number {
    return this.#pty.pid;
  }

  get running(): boolean {
    return this.#running;
  }

  write(data: string | Buffer): void {
    this.#input.push(typeof data === 'string' ? Buffer.from(data) : data);
  }

  resize(cols: number, rows: number): void {
    if (this.#open) this.#pty.resize(cols, rows);
  }

  /** Ends the program and everything that it started. */
  end(): Promise<void> {
    return endProcesses(this.tag, this.#running ? this.pid : undefined);
  }

  /** The descriptor closes a moment before the exit is reported, and may then be another pane's. */
  get #open(): boolean {
    return !this.#pty._socket.destroyed;
  }
}

/** node-pty closes a PTY 200 ms after its program's exit, and a busy server may not have read it all by then. */
function readToEndBeforeClosing({ fd, _socket: socket }: UnixPty): void {
  const destroy = socket.destroy.bind(socket);
  socket.destroy = (error) => {
    const rest = Buffer.allocUnsafe(MOST_LEFT);
    let length = 0;
    try {
      for (let read = 1; read > 0 && !socket.destroyed; length += read) read = readSync(fd, rest.subarray(length));
    } catch {
      // There is no more.
    }
    if (length > 0) socket.push(rest.subarray(0, length));
    return destroy(error);
  };
}
