import { EventEmitter } from 'node:events';
import type { Fixture } from '../agents/saved-screen.ts';
import * as contract from '../api/host.ts';
import type { PaneHost } from '../team/machine.ts';
import type { Agent } from '../team/role-runner.ts';
import { MissingProgram } from '../terminal/pty.ts';

/** A role's agent in a host's pane. It emits `change` when more than the time of something has changed. */
export class HostedAgent extends EventEmitter<{ change: [] }> implements Agent {
  readonly collects = false;
  state: contract.PaneState;
  readonly #host: PaneHost;
  readonly #role: string;
  /** What `state` is, but for an outage. */
  #reported: contract.PaneState;
  /** How many times we have told the host to end the agent, and not heard back. Its reports are out of date till then. */
  #vacating = 0;

  constructor(host: PaneHost, role: string) {
    super();
    this.setMaxListeners(0);
    this.#host = host;
    this.#role = role;
    this.#reported = host.stateOf(role) ?? emptyPane(role, 'starting', 'it has not been started');
    this.state = { ...this.#reported, ...host.outage };
    host.on('state', this.#onState).on('outage', this.#onOutage);
  }

  async start(launch: contract.Launch): Promise<void> {
    const { missing } = await this.#host.rpc.sendRequest(contract.start, { role: this.#role, ...launch });
    if (missing) throw new MissingProgram(missing);
  }

  /** Ends the agent. The state changes at once, so that nothing is planned for an agent that is leaving. */
  async vacate(vacancy: contract.Vacancy): Promise<void> {
    const { workedAt, limitedAt, startup } = this.state;
    const over = startup.over || (vacancy.state === 'exited' && !startup.inDialog);
    const empty = emptyPane(this.#role, vacancy.state, vacancy.why);
    this.#vacating++;
    this.#set({ ...empty, workedAt, limitedAt, startup: { ...startup, over } });
    try {
      await this.#host.rpc.sendRequest(contract.vacate, { role: this.#role, ...vacancy });
    } finally {
      this.#vacating--;
    }
  }

  look(): Promise<string> {
    return this.#host.rpc.sendRequest(contract.look, { role: this.#role });
  }

  saveScreen(): Promise<Fixture> {
    return this.#host.rpc.sendRequest(contract.saveScreen, { role: this.#role });
  }

  showDialog(): Promise<contract.ShownScreen> {
    return this.#host.rpc.sendRequest(contract.showDialog, { role: this.#role });
  }

  answerDialog(dialog: string, key: string): Promise<boolean> {
    return this.#host.rpc.sendRequest(contract.answerDialog, { role: this.#role, dialog, key });
  }

  setRules(rules: contract.PaneRules): Promise<void> {
    return this.#host.rpc.sendRequest(contract.setRules, { role: this.#role, rules });
  }

  submit(submit: contract.Submit): Promise<contract.SubmitResult> {
    const { process, taken } = this.state;
    const seen = { tag: process?.tag, lastTaken: taken?.id };
    return this.#host.rpc.sendRequest(contract.submit, { role: this.#role, ...seen, ...submit });
  }

  sendNews(id: string, news: contract.SubmitNews): void {
    this.#host.rpc.sendNotification(contract.submitNews, { role: this.#role, id, news });
  }

  offer(offer: contract.Offer | null): Promise<void> {
    const lastHeard = this.state.mailbox?.heard?.id;
    return this.#host.rpc.sendRequest(contract.offer, { role: this.#role, offer, lastHeard });
  }

  interrupt(): Promise<boolean> {
    return this.#host.rpc.sendRequest(contract.interrupt, { role: this.#role });
  }

  dispose(): void {
    this.#host.off('state', this.#onState).off('outage', this.#onOutage);
  }

  readonly #onState = (state: contract.PaneState): void => {
    if (state.role === this.#role && this.#vacating === 0) this.#set(state);
  };

  readonly #onOutage = (): void => this.#set(this.#reported);

  #set(reported: contract.PaneState): void {
    this.#reported = reported;
    const { outage } = this.#host;
    const state = outage ? { ...reported, ...outage } : reported;
    const reworded = state.state === 'limited' && state.why !== this.state.why;
    const changed = reworded || comparableState(state) !== comparableState(this.state);
    this.state = state;
    if (changed) this.emit('change');
  }
}

function comparableState({
  state,
  since,
  draft,
  enteredAt,
  startup,
  process,
  submitting,
  taken,
  mailbox,
  backgroundSince,
}: contract.PaneState): string {
  return JSON.stringify([
    state,
    since,
    draft,
    enteredAt,
    startup,
    process?.tag,
    process?.exit,
    submitting?.id,
    taken?.id,
    backgroundSince,
    mailbox?.offered?.id,
    mailbox?.heard?.id,
  ]);
}

export function emptyPane(role: string, state: contract.PaneState['state'], why: string): contract.PaneState {
  const now = Date.now();
  return {
    role,
    state,
    why,
    since: now,
    hasBox: false,
    draft: false,
    typedAt: 0,
    enteredAt: 0,
    outputAt: now,
    busySince: null,
    workedAt: 0,
    limitedAt: 0,
    startup: { ready: false, over: false, inDialog: false },
    process: null,
    submitting: null,
    taken: null,
  };
}
