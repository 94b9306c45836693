import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Project } from '../../../config/project.ts';
import type { ShellEvent } from '../../../journal/events/shell.ts';
import { UserError } from '../../../support/errors.ts';
import { Queues } from '../../../support/queues.ts';
import type { CheckResult } from '../../../team/machine.ts';
import { type RunShell, Shell } from '../../../team/shell.ts';
import { endProcesses } from '../../../terminal/processes.ts';
import { localCheckouts } from '../../checks/index.ts';
import { SetupError } from '../../worktrees/index.ts';
import type { Work } from '../contract.ts';
import { withCopies } from './files.ts';
import { roleOn } from './host-project.ts';
import { capture } from './role-worktree.ts';

/** Has a file for each running command, named by its process tag, with the name of the worktree in it. */
const TAGS = 'tags';
/** A result that nobody has come for by then is dropped, so that the worker can end. */
const KEEP_RESULT_MS = 12 * 3_600_000;

type Outcome = { results?: CheckResult[]; setupFault?: string };

/** The `setup` commands and checks that run on a host. They outlive the link that asked for them. */
export class Jobs {
  readonly #jobs = new Map<string, Promise<Outcome>>();
  /** The way to call off the check in each worktree. */
  readonly #checks = new Map<string, AbortController>();
  readonly #shells = new Set<Shell>();
  readonly #queues = new Queues();

  get size(): number {
    return this.#jobs.size;
  }

  /** Does work on a worktree's files after all that came before it. A role's check does not count, as on any machine. */
  inTurn<Result>(worktree: string, work: () => Promise<Result>): Promise<Result> {
    return this.#queues.run(`worktree ${worktree}`, 1, work);
  }

  run(project: Project, id: string, work: Work): Promise<Outcome> {
    const known = this.#jobs.get(id);
    if (known) return known;
    const job = this.#run(project, work).catch((error) => {
      if (error instanceof SetupError) return { setupFault: error.message };
      this.forget(id);
      throw error;
    });
    this.#jobs.set(id, job);
    setTimeout(() => this.forget(id), KEEP_RESULT_MS).unref();
    return job;
  }

  forget(id: string): void {
    this.#jobs.delete(id);
  }

  async stop(): Promise<void> {
    await Promise.all([...this.#shells].map((shell) => shell.stop()));
    await endCommands();
  }

  async #run(given: Project, work: Work): Promise<Outcome> {
    const name = 'role' in work ? work.role : `_${work.spare.name}`;
    const { signal } = 'order' in work ? this.#replaceCheck(name) : new AbortController();
    const project = await withCopies(given);
    const checkouts = localCheckouts(project, this.#runnerFor(project, name, signal));
    if ('order' in work) await endCommands(name);
    if (work.kind === 'check') return { results: await checkouts.check(roleOn(project, work.role), work.order) };
    return this.inTurn(name, async () => {
      if (work.kind === 'check-commit') return { results: await checkouts.checkCommit(work.spare, work.order) };
      const role = roleOn(project, work.role);
      // Whatever is in the worktree after `setup` counts as nobody's work.
      await capture(project, role.id);
      await (work.kind === 'set-up' ? checkouts.setUp(role) : checkouts.prepare(role, work.change, work));
      return {};
    });
  }

  /** A server that was started again asks for a check anew, and two must not run in one worktree. */
  #replaceCheck(name: string): AbortController {
    this.#checks.get(name)?.abort(new UserError('A newer check has taken its place.'));
    const controller = new AbortController();
    this.#checks.set(name, controller);
    return controller;
  }

  #runnerFor({ root }: Project, name: string, signal: AbortSignal): RunShell {
    const runNow: RunShell = (request) => {
      signal.throwIfAborted();
      const shell = new Shell(root, (event) => noteCommand(name, event));
      this.#shells.add(shell);
      const calledOff = new Promise<never>((_, reject) => {
        signal.addEventListener('abort', () => shell.stop().finally(() => reject(signal.reason)));
      });
      return Promise.race([shell.run(request), calledOff]).finally(() => this.#shells.delete(shell));
    };
    return ({ queue, ...request }) =>
      queue ? this.#queues.run(queue.name, queue.limit, () => runNow(request)) : runNow(request);
  }
}

function noteCommand(name: string, { type, mark }: ShellEvent): void {
  mkdirSync(TAGS, { recursive: true });
  if (type === 'spawned') writeFileSync(join(TAGS, mark), name);
  else rmSync(join(TAGS, mark), { force: true });
}

/** Ends the commands in one worktree, or in all. They may be those of a worker that was killed, or of another build's. */
async function endCommands(name?: string): Promise<void> {
  for (const tag of existsSync(TAGS) ? readdirSync(TAGS) : []) {
    const file = join(TAGS, tag);
    if (name !== undefined && !(existsSync(file) && readFileSync(file, 'utf8') === name)) continue;
    await endProcesses(tag);
    rmSync(file, { force: true });
  }
}
