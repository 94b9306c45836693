import { setTimeout as sleep } from 'node:timers/promises';
import { createStore, type StoreApi } from 'zustand/vanilla';
import { profileFor } from '../agents/registry.ts';
import { reportStart } from '../api/start-progress.ts';
import { DamagedIndex } from '../board/index-file.ts';
import { type Project, type Role, withRelocations } from '../config/project.ts';
import { FEATURES } from '../features/all.ts';
import { eventsAfterStop } from '../features/finish-stop.ts';
import { HOLDS } from '../features/load.ts';
import type { JournalEvent } from '../journal/event.ts';
import type { Notice } from '../journal/events/notices.ts';
import { type Plan, plan } from '../routing/plan.ts';
import type { PlanInput, TeamState } from '../routing/plan-input.ts';
import { messageOf } from '../support/errors.ts';
import { version } from '../support/install.ts';
import { logFault } from '../support/log.ts';
import { Queues } from '../support/queues.ts';
import { Background } from '../team/background.ts';
import { type Collection, collectNext } from '../team/collect.ts';
import { dispatch } from '../team/delivery.ts';
import { interruptOverdueTurns } from '../team/interrupt.ts';
import type { Duty, Feature, FeatureWork, LiveTeam, Preparation, Reloaded } from '../team/live-team.ts';
import { type Machine, OutOfReach } from '../team/machine.ts';
import { offerMessages } from '../team/mid-turn.ts';
import { OnceWriter, type SystemTicket } from '../team/notes.ts';
import type { RoleRunner } from '../team/role-runner.ts';
import { Shell, type ShellRequest, type ShellResult } from '../team/shell.ts';
import { followSubmits } from '../team/submits.ts';
import { prepareLogs } from '../tickets/workspace.ts';
import { BoardReader } from './board-reader.ts';
import { DeletedFolders } from './deleted-folders.ts';
import type { HostLink } from './host-link.ts';
import { Indexer } from './indexer.ts';
import { watchForMissingTickets } from './missing-tickets.ts';
import { noteNewTickets, notePreexistingTickets, retainNumbers } from './new-tickets.ts';
import { noteOutcomes } from './outcomes.ts';
import { Recorder } from './recorder.ts';
import { Roles } from './roles.ts';
import { markRuledTasks, reportUnknownRules } from './rulings.ts';
import { reportClosedInPlace, reportLateWords, reportNearMisses, reportStuckDependencies } from './ticket-notices.ts';

/** A timer that is set for longer than about 24 days rings at once. */
const LONGEST_SLEEP_MS = 3_600_000;
/** A new index takes one round to journal what is there, one to put it aside and one to save. A duty may add more. */
const INDEXING_ROUNDS = 6;
/** Stopping must not wait for ever on a slow repository. */
const LAST_EVENTS_MS = 5000;

/** The loop at the centre: folder, board, plan, delivery. */
export class Team implements LiveTeam {
  readonly features: readonly Feature[] = FEATURES;
  readonly store: StoreApi<TeamState>;
  readonly #roles: Roles;
  readonly runners: ReadonlyMap<string, RoleRunner>;
  readonly #deletedFolders = new DeletedFolders(this);
  readonly #recorder: Recorder;
  readonly #indexer: Indexer;
  readonly #faults = new Set<string>();
  readonly #shell: Shell;
  readonly #queues = new Queues();
  readonly #onceWriter = new OnceWriter();
  readonly #background = new Background({
    onDone: () => this.wake(),
    onFault: (error, key) => this.#report(error, `The server could not finish "${key}", and will try again`),
  });
  readonly #work: FeatureWork[];
  readonly #duties: Duty[];
  readonly #preparations: Preparation[];
  /** The state of the round that is under way, which the store does not have yet. */
  #roundState: TeamState | null = null;
  /** How many tickets `postOnce` has written. The duties after one must see it, or they would remind its reader. */
  #posted = 0;
  #gitQueue: Promise<unknown> = Promise.resolve();
  #reader: BoardReader;
  #alarm: { at: number; timer: NodeJS.Timeout } | null = null;
  #phase: 'starting' | 'running' | 'stopped' = 'starting';

  constructor(project: Project, host: HostLink) {
    this.#roles = new Roles(this, host, (role) => this.#prepareLaunch(role));
    this.runners = this.#roles.runners;
    prepareLogs(project.workspace);
    this.#recorder = new Recorder(project);
    this.#reader = new BoardReader(project.workspace, this.#recorder.workingSet, () => this.wake());
    this.#indexer = new Indexer(this.#recorder.workingSet, this.features);
    const records = this.#reader.read(project, [], Date.now());
    this.store = createStore<TeamState>(() => ({
      project: withRelocations(project, records.history.roles.relocations),
      ...records,
      roles: [],
      waiting: new Map(),
      now: Date.now(),
    }));
    this.#shell = new Shell(project.root, (event) => this.record(event));
    this.#work = this.features.map((feature) => feature.start?.(this) ?? {});
    this.#duties = [...coreDuties(), ...this.#work.flatMap(({ duties = [] }) => duties)];
    this.#preparations = this.#work.flatMap(({ preparations = [] }) => preparations);
  }

  async start(): Promise<void> {
    this.record({ type: 'up', pid: process.pid, version, root: this.store.getState().project.root });
    const line = this.#recorder.damaged.at(-1);
    const text = `Line ${line} of the journal is damaged, as after a crash, and was skipped. No ticket is lost.`;
    if (line) this.tell({ key: `damaged:${line}`, text });
    const { project, history, board } = this.store.getState();
    await this.#shell.endLeftovers(history.shell.leftoversIn(project.root));
    reportStart(project.root, 'starting the roles');
    await this.#roles.start();
    this.#phase = 'running';
    if (this.#indexer.isBehind(board))
      reportStart(project.root, 'indexing the finished tickets, so that later starts are quick');
    this.refresh();
    for (let round = 1; round < INDEXING_ROUNDS && this.#indexer.isBehind(this.store.getState().board); round++)
      this.refresh();
  }

  /** Ends the agents too. False means that git was too slow or failed, and `finishStop` has work left. */
  async stop(): Promise<boolean> {
    await Promise.all([this.#endWork(), this.#roles.stop()]);
    const last = this.withGitLock(() => eventsAfterStop(this.store.getState())).catch(logFault);
    const events = await Promise.race([last, sleep(LAST_EVENTS_MS, null, { ref: false })]);
    this.record(...(events ?? []), { type: 'down' });
    return Array.isArray(events);
  }

  /** Leaves the agents to the next server. */
  async retire(): Promise<void> {
    this.#roles.leave();
    await this.#endWork();
    await this.#gitQueue;
  }

  machineOf(host: string | undefined): Machine {
    return this.#roles.machines.of(host);
  }

  plan(input: PlanInput): Plan {
    return plan(input, HOLDS);
  }

  inBackground(key: string, work: () => Promise<void>): void {
    this.#background.run(key, work);
  }

  withGitLock<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#gitQueue.then(work);
    this.#gitQueue = result.catch(() => {});
    return result;
  }

  inQueue<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    return this.#queues.run(name, 1, work);
  }

  postOnce(key: string, compose: () => SystemTicket): void {
    const written = this.#onceWriter.write(this.#roundState ?? this.store.getState(), key, compose);
    if (!written) return;
    this.#recorder.workingSet.folder.hint(written.path);
    this.#posted++;
    this.wake();
  }

  runShell(request: ShellRequest): Promise<ShellResult> {
    return this.#shell.run(request);
  }

  restart(role: string, options: { fresh: boolean; conversation?: string }): Promise<void> {
    this.record({ type: 'restarted', role, ...options });
    return this.#roles.restart(role);
  }

  stopRole(role: string): void {
    this.record({ type: 'stopped', role });
    this.#roles.stopOne(role);
  }

  relocate(role: string, host: string | undefined): void {
    // The next server must look for its agent on the right host.
    if (!this.recordFirst({ type: 'relocated', role, host })) return;
    this.#setProject(this.store.getState().project);
    this.#roles.relocate(role).catch((error) => this.#report(error));
  }

  collect(runner: RoleRunner, { batch }: { batch: boolean }): Promise<Collection | null> {
    return collectNext(this, runner, this.#preparations, batch);
  }

  reload(project: Project): Promise<Reloaded> {
    // A faulty profile throws here, and the team goes on as it was.
    for (const name of Object.keys(project.config.agents)) profileFor(name, project.config.agents);
    this.#setProject(project);
    return this.#roles.reload();
  }

  record(...events: JournalEvent[]): void {
    if (events.length === 0) return;
    this.#recorder.record(events);
    this.wake();
  }

  recordFirst(event: JournalEvent): boolean {
    return this.#recorder.recordFirst(event);
  }

  tell(notice: Notice): void {
    if (!this.#recorder.history.notices.told.has(notice.key)) this.record({ type: 'notice', ...notice });
  }

  wake(at: number = Date.now()): void {
    if (at >= (this.#alarm?.at ?? Number.POSITIVE_INFINITY)) return;
    clearTimeout(this.#alarm?.timer);
    const ring = (): void => {
      this.#alarm = null;
      this.refresh();
    };
    this.#alarm = { at, timer: setTimeout(ring, Math.min(at - Date.now(), LONGEST_SLEEP_MS)) };
  }

  refresh(): TeamState {
    if (this.#phase === 'running') {
      this.#guard(() => this.#repair());
      this.#guard(() => this.#round());
    }
    return this.store.getState();
  }

  #setProject(project: Project): void {
    this.store.setState({ project: withRelocations(project, this.#recorder.history.roles.relocations) });
  }

  async #endWork(): Promise<void> {
    this.#phase = 'stopped';
    const work = this.#work.map(({ stop }) => stop?.().catch(logFault));
    await Promise.all([this.#reader.close(), this.#shell.stop(), ...work]);
  }

  async #prepareLaunch(role: Role): Promise<void> {
    for (const step of this.#work.flatMap(({ launchSteps = [] }) => launchSteps)) await step(this, role);
  }

  #repair(): void {
    this.#recorder.flush();
    this.#roles.restartOutdated();
    if (!this.#deletedFolders.check()) return;
    this.#reader.close().catch(logFault);
    this.#reader = new BoardReader(this.store.getState().project.workspace, this.#recorder.workingSet, () =>
      this.wake(),
    );
  }

  #round(): void {
    let state = this.#fold();
    const before = { board: state.board, lines: state.history.length };
    for (const duty of this.#duties) {
      this.#roundState = state;
      const [applied, posted] = [state.history.length, this.#posted];
      this.#guard(() => duty(this, state));
      if (state.history.length !== applied || this.#posted !== posted) state = this.#fold();
    }
    this.#roundState = null;
    const { deliveries, midTurn, starts, waiting, wakeAt } = this.plan(state);
    this.store.setState({ ...state, waiting });
    for (const [role, pending] of deliveries) {
      const runner = this.runners.get(role);
      if (!runner) continue;
      dispatch(this, runner, pending, this.#preparations).catch((error) => {
        // A role that was removed meanwhile has no pane to type into. Its ticket stays undelivered.
        if (this.runners.get(role) === runner) this.#report(error);
      });
    }
    for (const role of starts) this.#roles.startOne(role);
    offerMessages(this, state, midTurn);
    this.wake(wakeAt);
    const isQuiet = state.board === before.board && state.history.length === before.lines;
    if (isQuiet && this.#indexer.putAsideFinished({ ...state, waiting })) this.wake();
    else this.#indexer.saveIfDue(() => this.#recorder.position());
  }

  #fold(): TeamState {
    const state = this.store.getState();
    const runners = state.project.roles.flatMap(({ id }) => this.runners.get(id) ?? []);
    // Roles first: one that is seen at rest has finished writing whatever the scan then finds.
    const roles = runners.map(({ view }) => view);
    const now = Date.now();
    return { ...state, ...this.#reader.read(state.project, runners, now), roles, now };
  }

  #guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#report(error);
    }
  }

  /** A fault that comes back on every round is reported once. Temporary files' names differ from try to try. */
  #report(error: unknown, heading = 'The server met a fault'): void {
    if (error instanceof DamagedIndex) {
      // Part of the history is missing from memory. The host starts a new server, which reads the files themselves.
      logFault(error);
      process.exit(1);
    }
    // The roles of that host say so already.
    if (error instanceof OutOfReach) return;
    // Stopping cuts work short. The next server takes it up, and reports any fault that is real.
    if (this.#phase === 'stopped') {
      logFault(error);
      return;
    }
    const text = `${heading}: ${messageOf(error)}`;
    const kind = text.replace(/[\da-f-]{36}/g, '');
    if (this.#faults.has(kind)) return;
    this.#faults.add(kind);
    logFault(error);
    this.tell({ key: `fault:${Date.now()}:${this.#faults.size}`, text });
  }
}

/** The duties that the ticket protocol itself brings. They run before any feature's. */
function coreDuties(): Duty[] {
  return [
    notePreexistingTickets,
    noteNewTickets(),
    reportNearMisses,
    markRuledTasks(),
    // After the rulings, by which a task may not have ended yet.
    noteOutcomes,
    reportClosedInPlace,
    reportStuckDependencies,
    reportLateWords,
    reportUnknownRules,
    followSubmits,
    interruptOverdueTurns,
    retainNumbers(),
    watchForMissingTickets(FEATURES),
  ];
}
