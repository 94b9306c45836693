import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Duplex } from 'node:stream';
import { savedConfigCopy } from '../api/config-copy.ts';
import { Connection } from '../api/connection.ts';
import * as contract from '../api/host.ts';
import { selfCommand } from '../support/install.ts';
import { logFault } from '../support/log.ts';

/** The waits before each restart in a row. The last is repeated for as long as it takes. */
const BACK_OFF_MS = [0, 250, 1000, 2000, 5000];
/** A server that ran this long was not in a crash loop. */
const HEALTHY_MS = 10_000;
/** How long a server gets to end by itself. */
const PATIENCE_MS = 15_000;
/** How much of a server's last error output is kept, to say why it does not start. */
const FAULT_LENGTH = 2000;
/** The server rests most of the time, and V8 would otherwise keep up to 48 MB for new objects. */
const NODE_FLAGS = ['--max-semi-space-size=2'];

interface Listener {
  connected(rpc: Connection): void;
  /** There will be no more servers: one was stopped on purpose, or the very first could not start. */
  ended(failed: boolean): void;
}

/** Keeps the project's server running, as a child of the host. */
export class ServerProcess {
  /** What the last server said, if it ended before it took clients. */
  fault: string | null = null;
  readonly #root: string;
  readonly #listener: Listener;
  #command: readonly string[] = selfCommand;
  #running: { child: ChildProcess; rpc: Connection; exited: Promise<void> } | null = null;
  #next: NodeJS.Timeout | undefined;
  #crashes = 0;
  #everReady = false;
  #wanted: 'running' | 'replaced' | 'stopped' = 'running';

  constructor(root: string, listener: Listener) {
    this.#root = root;
    this.#listener = listener;
    this.#start();
  }

  /** Resolves once the old server has ended and this command has been started. */
  async replace(command: string[]): Promise<void> {
    if (this.#wanted === 'stopped') return;
    this.#command = command;
    this.#crashes = 0;
    this.fault = null;
    clearTimeout(this.#next);
    if (!this.#running) return this.#start();
    this.#wanted = 'replaced';
    this.#running.rpc.sendNotification(contract.retire);
    await this.#awaitExit();
  }

  async stop(): Promise<void> {
    this.#wanted = 'stopped';
    clearTimeout(this.#next);
    this.#running?.child.kill('SIGTERM');
    await this.#awaitExit();
  }

  /** Has a child do what the server left undone, as the host has none of that code. False means that it failed too. */
  async finishStop(): Promise<boolean> {
    if (!savedConfigCopy(this.#root)) return true;
    const [node = '', ...script] = this.#command;
    const child = spawn(node, [...script, contract.FINISH_STOP_ARGUMENT, this.#root], {
      stdio: ['ignore', 'inherit', 'inherit'],
      timeout: PATIENCE_MS,
      killSignal: 'SIGKILL',
    });
    await once(child, 'close').catch(logFault);
    return child.exitCode === 0;
  }

  async #awaitExit(): Promise<void> {
    const running = this.#running;
    const timer = setTimeout(() => running?.child.kill('SIGKILL'), PATIENCE_MS);
    await running?.exited;
    clearTimeout(timer);
  }

  #start(): void {
    const [node = '', ...script] = this.#command;
    // Not execa, which would add several megabytes to a process that lives as long as the agents.
    const child = spawn(node, [...NODE_FLAGS, ...script, contract.SERVER_ARGUMENT, this.#root], {
      stdio: ['ignore', 'inherit', 'pipe', 'pipe'],
    });
    const rpc = new Connection(child.stdio[contract.HOST_DESCRIPTOR] as Duplex);
    const startedAt = performance.now();
    let ready = false;
    let said = '';
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      process.stderr.write(text);
      said = (said + text).slice(-FAULT_LENGTH);
    });
    child.on('error', (error) => {
      said = error.message;
    });
    rpc.onNotification(contract.ready, () => {
      ready = true;
      this.#everReady = true;
      this.fault = null;
    });
    const exited = new Promise<void>((resolve) => {
      child.once('close', (code, signal) => {
        this.#running = null;
        if (performance.now() - startedAt > HEALTHY_MS) this.#crashes = 0;
        if (!ready && code) this.fault = said.trim() || `It ended with exit code ${code}.`;
        this.#onExit(code, signal);
        resolve();
      });
    });
    this.#wanted = 'running';
    this.#running = { child, rpc, exited };
    this.#listener.connected(rpc);
  }

  #onExit(code: number | null, signal: NodeJS.Signals | null): void {
    if (this.#wanted === 'stopped') return;
    if (this.#wanted === 'replaced') {
      this.#start();
    } else if (code === 0 || signal === 'SIGTERM' || !this.#everReady) {
      this.#listener.ended(code !== 0);
    } else {
      logFault(`The server ended with ${signal ?? `exit code ${code}`}, and starts again.`);
      this.#next = setTimeout(() => this.#start(), BACK_OFF_MS[Math.min(this.#crashes++, BACK_OFF_MS.length - 1)]);
    }
  }
}
