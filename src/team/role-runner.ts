import type { Profile } from '../agents/profile.ts';
import type { Fixture } from '../agents/saved-screen.ts';
import type { Offer, PaneState, ShownScreen, Submit, SubmitNews, SubmitResult } from '../api/host.ts';
import type { Role } from '../config/project.ts';
import type { RoleView } from '../routing/plan-input.ts';

/** How the server reaches one role's agent: in a host's pane, or not at all if the agent comes for its tickets. */
export interface Agent {
  /** It comes for its tickets, and nothing is ever typed into it. */
  readonly collects: boolean;
  /** As last reported, with times by our clock. */
  readonly state: PaneState;
  /** Brings `state` up to date, and returns the screen's text. */
  look(): Promise<string>;
  saveScreen(): Promise<Fixture>;
  showDialog(): Promise<ShownScreen>;
  /** Presses the person's key if that dialog is still on screen, and returns whether it was. */
  answerDialog(dialog: string, key: string): Promise<boolean>;
  submit(submit: Submit): Promise<SubmitResult>;
  sendNews(submit: string, news: SubmitNews): void;
  /** Holds a message ready for its next tool call, in place of any other. Null takes that back. */
  offer(offer: Offer | null): Promise<void>;
  /** Stops a turn, and returns whether there was one. A dialog gets no key. */
  interrupt(): Promise<boolean>;
}

/** What a role is acting on. Tasks that it sends meanwhile belong with that. */
export interface Turn {
  /** The tickets that started it. Empty when the person did. */
  tickets: string[];
  /** The first task sent in it. */
  firstTask: string | null;
  beganAt: number;
  /** The person began it, by typing or with a task. */
  byPerson: boolean;
  /** A role with no pane began it by collecting a batch, and has not come for another. */
  collected?: boolean;
  /** Its task was called off. If it has not ended by this time, it is interrupted. */
  stopAt?: number;
  interrupted?: boolean;
}

/** A role in a running team: its agent, and what the server is doing with it. */
export class RoleRunner {
  role: Role;
  profile: Profile;
  agent: Agent;
  /** The server is preparing or typing a prompt for it. */
  occupied = false;
  /** The ticket that is being prepared. */
  taking: string | null = null;
  preparing: RoleView['preparing'] = null;
  heldOff: RoleView['heldOff'] = null;
  startsAfter: RoleView['startsAfter'] = null;
  /** What the shell of the last `restart` had and the team lacks. Its agent keeps these through later starts. */
  shellVariables: NodeJS.ProcessEnv = {};
  #turn: Turn = { tickets: [], firstTask: null, beganAt: 0, byPerson: false };
  #enteredAt = 0;

  constructor(role: Role, profile: Profile, agent: Agent) {
    this.role = role;
    this.profile = profile;
    this.agent = agent;
  }

  /** The host may also be typing a prompt that an earlier server gave it. */
  get delivering(): boolean {
    return this.occupied || this.agent.state.submitting !== null;
  }

  /** When it last began to work, until it comes to rest. */
  get busySince(): number | null {
    return this.agent.state.busySince;
  }

  /** When it was last seen working. */
  get workedAt(): number {
    return this.agent.state.workedAt;
  }

  /** When it was last seen at its usage limit, or in an error. */
  get limitedAt(): number {
    return this.agent.state.limitedAt;
  }

  get turn(): Turn {
    const { enteredAt } = this.agent.state;
    if (enteredAt !== this.#enteredAt) {
      this.#enteredAt = enteredAt;
      if (enteredAt > this.#turn.beganAt) this.beginTurn([], true, enteredAt);
    }
    return this.#turn;
  }

  get view(): RoleView {
    const { id, agent, model = null } = this.role;
    const { state, why, since, draft, typedAt, outputAt, workedAt, process } = this.agent.state;
    const { byPerson, beganAt, stopAt, interrupted } = this.turn;
    const personsTurn = byPerson && workedAt >= beganAt && beganAt >= (process?.startedAt ?? 0);
    return {
      id,
      agent,
      model,
      collects: this.agent.collects,
      state,
      why,
      since,
      startedAt: process?.startedAt ?? 0,
      startsAfter: this.startsAfter,
      draft,
      typedAt,
      outputAt,
      backgroundSince: this.agent.state.backgroundSince ?? null,
      delivering: this.delivering,
      taking: this.taking,
      preparing: this.preparing,
      heldOff: this.heldOff,
      personsTurnAt: personsTurn ? beganAt : null,
      takesMessages: this.agent.state.mailbox?.open ?? false,
      stopping: interrupted ? 'interrupt' : stopAt === undefined ? null : 'message',
    };
  }

  beginTurn(tickets: string[], byPerson: boolean, beganAt: number = Date.now()): void {
    this.#turn = { tickets, firstTask: null, beganAt, byPerson };
  }
}
