import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import type { ShellEvent } from '../journal/events/shell.ts';
import { Queues } from '../support/queues.ts';
import { TAG_VARIABLE } from '../terminal/process-tag.ts';
import { endProcesses } from '../terminal/processes.ts';
import { CappedLog } from './capped-log.ts';

export interface ShellRequest {
  command: string;
  cwd: string;
  env: Record<string, string>;
  timeout: number;
  /** The file that takes the output, or both ends of a flood. */
  log: string;
  /** It waits until fewer than `limit` commands of this queue run. The wait does not count towards the timeout. */
  queue?: { name: string; limit: number };
}

export interface ShellResult {
  /** Why it failed, such as "exit code 1", or null if it did not. */
  failure: string | null;
}

export type RunShell = (request: ShellRequest) => Promise<ShellResult>;

/** Runs the config's commands, and ends all that they start. */
export class Shell {
  readonly #root: string;
  readonly #record: (event: ShellEvent) => void;
  /** The way to end each running command, by process tag. */
  readonly #live = new Map<string, () => Promise<void>>();
  readonly #queues = new Queues();
  #stopping = false;

  constructor(root: string, record: (event: ShellEvent) => void) {
    this.#root = root;
    this.#record = record;
  }

  /** Ends the commands that a server which died left running. */
  async endLeftovers(tags: string[]): Promise<void> {
    await Promise.all(tags.map((tag) => endProcesses(tag)));
    for (const tag of tags) this.#record({ type: 'reaped', mark: tag });
  }

  async stop(): Promise<void> {
    this.#stopping = true;
    await Promise.all([...this.#live.values()].map((end) => end()));
  }

  run(request: ShellRequest): Promise<ShellResult> {
    const { queue } = request;
    return queue ? this.#queues.run(queue.name, queue.limit, () => this.#run(request)) : this.#run(request);
  }

  async #run({ command, cwd, env, timeout, log }: ShellRequest): Promise<ShellResult> {
    mkdirSync(dirname(log), { recursive: true });
    const output = await CappedLog.open(log);
    // A command that we end on our way out has not failed. The next server runs it again.
    if (this.#stopping) return new Promise(() => {});
    const tag = randomUUID();
    this.#record({ type: 'spawned', mark: tag, command, root: this.#root });
    const child = execa(command, {
      shell: true,
      cwd,
      env: { ...env, [TAG_VARIABLE]: tag },
      stdio: ['ignore', output.input as 1, output.input as 2],
      reject: false,
    });
    const end = (): Promise<void> =>
      endProcesses(tag, child.exitCode === null && child.signalCode === null ? child.pid : undefined);
    this.#live.set(tag, end);
    // A timer that outlived the command would keep the caller's whole state in memory until it rang.
    const limit = new AbortController();
    const result = await Promise.race([child, sleep(timeout, null, { signal: limit.signal })]);
    limit.abort();
    await end().finally(() => this.#live.delete(tag));
    await output.close();
    if (this.#stopping) return new Promise(() => {});
    this.#record({ type: 'reaped', mark: tag });
    if (!result) return { failure: `it did not end within ${timeout / 1000} s` };
    const cause =
      result.signal ?? (result.exitCode === undefined ? result.originalMessage : `exit code ${result.exitCode}`);
    return { failure: result.failed ? (cause ?? 'it could not be started') : null };
  }
}
