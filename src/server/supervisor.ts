import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { paneRulesOf } from '../agents/launch.ts';
import { profileFor } from '../agents/registry.ts';
import type { AgentProcess, Vacancy } from '../api/host.ts';
import { type Role, requireRole } from '../config/project.ts';
import { isWhole } from '../config/schema/agents.ts';
import { EXTERNAL } from '../config/schema/external.ts';
import { messageOf } from '../support/errors.ts';
import { logFault } from '../support/log.ts';
import { CONFIG_FILE } from '../support/project-root.ts';
import type { LiveTeam } from '../team/live-team.ts';
import { OutOfReach } from '../team/machine.ts';
import { recordHeard } from '../team/mid-turn.ts';
import { RoleRunner } from '../team/role-runner.ts';
import { adoptTurn, recordReceipt } from '../team/submits.ts';
import { MissingProgram } from '../terminal/pty.ts';
import { sameAddress } from '../tickets/address.ts';
import { ExternalAgent } from './external-agent.ts';
import type { HostedAgent } from './hosted-agent.ts';
import { launchFor, launchMemoOf, settingsOf } from './launch.ts';

/** The waits before each restart in a row. One more exit is a crash loop. */
const BACK_OFF_MS = [500, 1000, 2000, 4000];
/** An agent that ran this long, or wrote a ticket, was not in a crash loop. */
const HEALTHY_MS = 5 * 60_000;
/** A conversation in which the agent failed to start this many times is given up. */
const RESUME_TRIES = 2;

type Wait = (signal: AbortSignal) => Promise<unknown>;

/** Keeps one role's agent running, and the journal in step with what the host says of it. */
export class Supervisor {
  readonly runner: RoleRunner;
  readonly pane: HostedAgent;
  /** What its agent was last started with. */
  settings = '';
  /** Its agent is no longer the one that the journal and the config call for. */
  outdated = false;
  /** It has been told to start at least once. */
  wasStarted = false;
  readonly #team: LiveTeam;
  readonly #prepare: (role: Role) => Promise<void>;
  #attempt = new AbortController();
  #launching: Promise<void> = Promise.resolve();
  #exits = 0;
  /** The conversation in which the agent would not start, until a new one shows whether that was the cause. */
  #dropped: string | null = null;

  constructor(team: LiveTeam, configured: Role, pane: HostedAgent, prepare: (role: Role) => Promise<void>) {
    const { project, history } = team.store.getState();
    this.#team = team;
    this.#prepare = prepare;
    this.pane = pane;
    // The profile of an agent that was switched to is looked up at the launch, as the config may have lost it since.
    const profile = profileFor(configured.agent, project.config.agents);
    this.runner = new RoleRunner(history.roles.effectiveRole(configured), profile, pane);
    pane.on('change', () => this.#follow());
  }

  /** Goes on with what an earlier server left in the pane. False means that there is nothing, and it must be started. */
  adopt(): boolean {
    const { runner } = this;
    const { process, state } = this.pane.state;
    if (runner.role.agent === EXTERNAL || !(process || state === 'exited')) return false;
    const team = this.#team.store.getState();
    // Today's settings, not those of its launch: a new release may reword the instructions, and must restart nobody.
    this.settings = settingsOf(team, runner.role.id);
    if (!process) return true;

    this.#recordLaunch(process);
    const { agent, model, folder, conversation, shellVariables = {} } = launchMemoOf(process);
    runner.shellVariables = shellVariables;
    const { roles } = team.history;
    const { role } = runner;
    const same = agent === role.agent && model === role.model && folder === role.folder;
    this.outdated = !same || roles.outdated.has(role.id) || roles.current.get(role.id)?.id !== conversation;
    if (this.outdated) this.settings = '';
    try {
      runner.profile = profileFor(agent, team.project.config.agents);
    } catch {
      // The config has lost that agent. The host still has its rules, so it can finish its turn.
      this.outdated = true;
    }
    // This release may read its screen better than the one that started it.
    if (!this.outdated) this.updateRules().catch(logFault);
    adoptTurn(runner);
    this.#follow();
    return true;
  }

  /** Ends the agent if it runs, and starts it. Resolves once it has been launched, or has failed to be. */
  start(): Promise<void> {
    this.#exits = 0;
    this.#tellOfNewConversation();
    this.wasStarted = true;
    return this.#start('it is being started');
  }

  /** The same, once `first` is past any trust or login dialog, which the person should see only once. */
  startAfter(first: Supervisor): void {
    void this.#start(`it starts when ${first.runner.role.id} is past its start-up`, async (signal) => {
      this.runner.startsAfter = first.runner.role.id;
      while (!first.pane.state.startup.over) await once(first.pane, 'change', { signal });
      this.runner.startsAfter = null;
    });
  }

  /** Ends the agent, if it runs, until it is started again. */
  stop(): void {
    const { id } = this.runner.role;
    this.#attempt.abort();
    this.outdated = false;
    const message = `${id} starts when work is waiting. \`agentteam restart ${id}\` starts it now.`;
    void this.#vacate({ state: 'stopped', why: 'there is no work for it', message });
  }

  /** Has a running agent's screen read by the rules that the config gives now, unless those are for another program. */
  async updateRules(): Promise<void> {
    const { runner } = this;
    const { process } = this.pane.state;
    const { agents } = this.#team.store.getState().project.config;
    const agent = process && launchMemoOf(process).agent;
    if (!agent || !isWhole(agent, agents)) return;
    const profile = profileFor(agent, agents);
    if (!isDeepStrictEqual(profile.command, runner.profile.command)) return;
    runner.profile = profile;
    await this.pane.setRules(paneRulesOf(profile));
  }

  /** Starts nothing more. The agent goes on, unless the host is told to end it. */
  dispose(): void {
    this.#attempt.abort();
    this.pane.dispose();
  }

  #follow(): void {
    const { process, startup } = this.pane.state;
    if (process) this.#recordLaunch(process);
    recordReceipt(this.#team, this.runner);
    recordHeard(this.#team, this.runner);
    if (process?.exit) this.#onExit(process, process.exit);
    else if (process && startup.ready) this.#tellOfNewConversation();
    this.#team.wake();
  }

  #recordLaunch(process: AgentProcess): void {
    const role = this.runner.role.id;
    if (this.#team.store.getState().history.roles.processes.get(role)?.tag === process.tag) return;
    const { agent, model, conversation, resumed, folder } = launchMemoOf(process);
    const { pid, tag: mark } = process;
    this.#team.record({ type: 'launched', role, agent, model, pid, mark, conversation, resumed, folder });
  }

  #start(why: string, wait?: Wait): Promise<void> {
    const { runner } = this;
    const state = this.#team.store.getState();
    const { project, history } = state;
    this.#attempt.abort();
    this.#attempt = new AbortController();
    const { signal } = this.#attempt;

    runner.agent = this.pane;
    runner.heldOff = null;
    runner.startsAfter = null;
    const ended = this.#vacate({ state: 'starting', why, message: wait && `${runner.role.id}: ${why}.` });
    this.outdated = false;
    this.settings = settingsOf(state, runner.role.id);
    runner.role = history.roles.effectiveRole(requireRole(project, runner.role.id));
    this.#launching = this.#launching
      .then(async () => {
        await Promise.all([ended, wait?.(signal)]);
        signal.throwIfAborted();
        runner.profile = profileFor(runner.role.agent, project.config.agents);
        await this.#prepare(runner.role);
        await this.#launch(signal);
      })
      .catch((error) => {
        if (signal.aborted) return;
        // Ending whatever was started waits for the link.
        if (error instanceof OutOfReach) void this.#start(why);
        else this.#onFailure(error);
      });
    return this.#launching;
  }

  async #launch(signal: AbortSignal): Promise<void> {
    const { runner } = this;
    if (runner.role.agent === EXTERNAL) {
      const agent = new ExternalAgent(runner.role.id);
      signal.throwIfAborted();
      runner.agent = agent;
      return this.#vacate({ state: 'starting', why: agent.state.why, message: agent.message });
    }
    const launch = await launchFor(this.#team, runner);
    signal.throwIfAborted();
    // Journaled first, or an agent whose host dies as it starts could never be found again.
    const tag = randomUUID();
    this.#team.record({ type: 'launching', role: runner.role.id, mark: tag });
    await this.pane.start({ ...launch, program: { ...launch.program, tag } });
  }

  #onFailure(error: unknown): void {
    const { install } = this.runner.profile;
    const { host } = this.runner.role;
    const advice = install ? `Install it with: ${install}` : `Correct its command in ${CONFIG_FILE}.`;
    this.#team.record({ type: 'exited', role: this.runner.role.id, cause: messageOf(error) });
    this.#giveUp(
      error instanceof MissingProgram ? `${error.message}${host ? ` on ${host}` : ''}. ${advice}` : messageOf(error),
    );
  }

  #onExit(process: AgentProcess, { cause, output, midTurn }: NonNullable<AgentProcess['exit']>): void {
    const role = this.runner.role.id;
    const { startup } = this.pane.state;
    const again = `\`agentteam restart ${role}\` starts it again.`;
    if (!this.#team.store.getState().history.roles.processes.get(role)?.exited) {
      this.#team.record({ type: 'exited', role, cause, output });
      if (midTurn) this.#team.record({ type: 'interrupted', role, goOn: true });
    }

    if (this.#wasHealthy(process)) this.#exits = 0;
    const delay = BACK_OFF_MS[this.#exits++];
    if (startup.inDialog) {
      this.#giveUp(`it was left at its start-up dialog. ${again}`);
    } else if (delay === undefined) {
      this.#restoreConversation();
      this.#giveUp(`${cause}, ${this.#exits} times in a row. ${again}${output && ` Its last output: ${output}`}`);
    } else {
      if (launchMemoOf(process).resumed && !startup.ready && this.#exits > RESUME_TRIES)
        this.#dropConversation(process);
      void this.#start(`it ended with ${cause}, and starts again`, (signal) => sleep(delay, null, { signal }));
    }
  }

  #wasHealthy({ startedAt }: AgentProcess): boolean {
    const { tickets } = this.#team.store.getState().listing;
    const wrote = tickets.some(({ from, modified }) => modified > startedAt && sameAddress(from, this.runner.role.id));
    return wrote || Date.now() - startedAt > HEALTHY_MS;
  }

  #dropConversation(process: AgentProcess): void {
    this.#dropped = launchMemoOf(process).conversation;
    this.#team.record({ type: 'restarted', role: this.runner.role.id, fresh: true });
  }

  /** The agent does not start in a new conversation either, so the fault is elsewhere, such as in a mistyped flag. */
  #restoreConversation(): void {
    const conversation = this.#dropped;
    this.#dropped = null;
    if (conversation) this.#team.record({ type: 'restarted', role: this.runner.role.id, fresh: false, conversation });
  }

  #tellOfNewConversation(): void {
    if (!this.#dropped) return;
    this.#dropped = null;
    const role = this.runner.role.id;
    const text = `${role} does not start in its old conversation, so it gets a new one.`;
    this.#team.tell({ key: `unresumable:${role}:${Date.now()}`, text, role });
  }

  #giveUp(why: string): void {
    void this.#vacate({ state: 'exited', why, message: `${this.runner.role.id} stopped: ${why}` });
  }

  /** It fails only if the host or the role has gone, and then so has the agent. */
  #vacate(vacancy: Vacancy): Promise<void> {
    return this.pane.vacate(vacancy).catch(logFault);
  }
}
