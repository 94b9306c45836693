import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { profileFor } from '../agents/registry.ts';
import { type Role, requireRole } from '../config/project.ts';
import { messageOf } from '../support/errors.ts';
import { CONFIG_FILE } from '../support/project-root.ts';
import { oneLine } from '../support/text.ts';
import type { LiveTeam } from '../team/live-team.ts';
import type { RoleRunner } from '../team/role-runner.ts';
import { MissingProgram } from '../terminal/pty.ts';
import { linesOf } from '../terminal/screen.ts';
import { sameAddress } from '../tickets/address.ts';
import { launch, settingsOf } from './launch.ts';

/** The waits before each restart in a row. One more exit is a crash loop. */
const BACK_OFF_MS = [500, 1000, 2000, 4000];
/** An agent that ran this long, or wrote a ticket, was not in a crash loop. */
const HEALTHY_MS = 5 * 60_000;
/** A conversation in which the agent failed to start this many times is given up. */
const RESUME_TRIES = 2;
const OUTPUT_LINES = 3;

type Wait = (signal: AbortSignal) => Promise<unknown>;

/** Keeps one role's agent running. A failure stays in that role's pane. */
export class Supervisor {
  readonly runner: RoleRunner;
  readonly #team: LiveTeam;
  /** What its agent was last started with. */
  settings = '';
  #attempt = new AbortController();
  #launching: Promise<void> = Promise.resolve();
  #ending: Promise<unknown> = Promise.resolve();
  #launchedAt = 0;
  #resumed = false;
  #exits = 0;

  readonly #prepare: (role: Role) => Promise<void>;

  constructor(team: LiveTeam, runner: RoleRunner, prepare: (role: Role) => Promise<void>) {
    this.#prepare = prepare;
    this.#team = team;
    this.runner = runner;
    runner.pane.on('exit', (cause) => this.#onExit(cause));
  }

  /** Ends the agent if it runs, and starts it. Resolves once it has been launched, or has failed to be. */
  start(): Promise<void> {
    this.#exits = 0;
    return this.#start('it is being started');
  }

  /** The same, once `first` is past any trust or login dialog, which the person should see only once. */
  startAfter(first: RoleRunner): void {
    void this.#start(`it starts when ${first.role.id} is past its start-up`, async (signal) => {
      while (!first.startup.over) await once(first, 'change', { signal });
    });
  }

  async stop(): Promise<void> {
    this.runner.ended('it was stopped');
    await this.#end();
  }

  #end(): Promise<unknown> {
    this.#attempt.abort();
    this.#ending = Promise.all([this.#ending, this.runner.pane.end()]).then(() => {});
    return this.#ending;
  }

  #start(why: string, wait?: Wait): Promise<void> {
    const { runner } = this;
    const { project, history } = this.#team.store.getState();
    const ended = this.#end();
    this.#attempt = new AbortController();
    const { signal } = this.#attempt;
    runner.starting(why);
    if (wait) runner.pane.announce(`${runner.role.id}: ${why}.`);
    this.settings = settingsOf(this.#team.store.getState(), runner.role.id);
    runner.role = history.roles.effectiveRole(requireRole(project, runner.role.id));
    this.#launching = this.#launching
      .then(async () => {
        await Promise.all([ended, wait?.(signal)]);
        signal.throwIfAborted();
        runner.profile = profileFor(runner.role.agent, project.config.agents);
        await this.#prepare(runner.role);
        this.#resumed = await launch(this.#team, runner, signal);
        this.#launchedAt = Date.now();
      })
      .catch((error) => {
        if (!signal.aborted) this.#onFailure(error);
      });
    return this.#launching;
  }

  #onFailure(error: unknown): void {
    const { install } = this.runner.profile;
    const advice = install ? `Install it with: ${install}` : `Correct its command in ${CONFIG_FILE}.`;
    this.#team.record({ type: 'exited', role: this.runner.role.id, cause: messageOf(error) });
    this.#giveUp(error instanceof MissingProgram ? `${error.message}. ${advice}` : messageOf(error));
  }

  #onExit(cause: string): void {
    const { role, pane, startup } = this.runner;
    const output = oneLine(linesOf(pane.screen).filter(Boolean).slice(-OUTPUT_LINES).join(' '));
    const again = `\`agentteam restart ${role.id}\` starts it again.`;
    this.#team.record({ type: 'exited', role: role.id, cause, output });
    if (this.runner.busySince !== null && startup.ready)
      this.#team.record({ type: 'interrupted', role: role.id, goOn: true });
    if (this.#wasHealthy()) this.#exits = 0;
    const delay = BACK_OFF_MS[this.#exits++];
    if (startup.inDialog) {
      this.#giveUp(`it was left at its start-up dialog. ${again}`);
    } else if (delay === undefined) {
      this.#giveUp(`${cause}, ${this.#exits} times in a row. ${again}${output && ` Its last output: ${output}`}`);
    } else {
      if (this.#resumed && !startup.ready && this.#exits > RESUME_TRIES) this.#dropConversation();
      void this.#start(`it ended with ${cause}, and starts again`, (signal) => sleep(delay, null, { signal }));
    }
  }

  #wasHealthy(): boolean {
    const wrote = this.#team.store
      .getState()
      .listing.tickets.some(
        ({ from, modified }) => modified > this.#launchedAt && sameAddress(from, this.runner.role.id),
      );
    return wrote || Date.now() - this.#launchedAt > HEALTHY_MS;
  }

  #dropConversation(): void {
    const role = this.runner.role.id;
    this.#team.record({ type: 'restarted', role, fresh: true });
    const text = `${role} does not start in its old conversation, so it gets a new one.`;
    this.#team.tell({ key: `unresumable:${role}:${this.#launchedAt}`, text, role });
  }

  #giveUp(why: string): void {
    this.runner.pane.announce(`${this.runner.role.id} stopped: ${why}`);
    this.runner.ended(why);
  }
}
