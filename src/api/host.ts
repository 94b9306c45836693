// What the server and the host say to each other. It is plain data, and assumes no shared disk or clock.
import type { RoleState } from '../agents/profile.ts';
import type { Fixture } from '../agents/saved-screen.ts';
import type { ScreenRules } from '../agents/screen-rules.ts';
import type { Program } from '../terminal/pty.ts';
import type { Colours } from '../terminal/queries.ts';
import type { Notification, Request } from './connection.ts';
import type { Hello } from './contract.ts';
import type { Layout } from './layout.ts';
import type { LinkCommand } from './link.ts';

/**
 * Raised when a host would misread a newer server or client, here or in `panes.ts`. A new host restarts every agent,
 * so add optional fields instead where you can. Raise `PROTOCOL` with it.
 */
export const HOST_PROTOCOL = 1;

/** The descriptor on which a server finds the stream to the host that started it. */
export const HOST_DESCRIPTOR = 3;

/** The hidden first argument that makes `agentteam` a server. */
export const SERVER_ARGUMENT = 'serve-tickets';

/** The hidden first argument that makes it do only what a server does last, as the team stops. */
export const FINISH_STOP_ARGUMENT = 'finish-stop';

/** The hidden first argument that makes it one of its processes on another machine. */
export const ON_HOST_ARGUMENT = 'on-host';

export interface HostHello extends Hello {
  /** Why the server keeps ending, while it does. */
  serverFault: string | null;
  stopping: boolean;
}

/** Like `hello` and `down`, this never changes. */
export const hostHello: Request<undefined, HostHello> = { method: 'hello' };

/** From a client: ends the server, and starts this command in its place. The agents go on. */
export const replaceServer: Request<{ command: string[] }, void> = { method: 'replace-server' };

/** A prompt for a role. The host keeps `memo` unread, so that a later server can tell what the prompt was about. */
export interface Submit<Memo = unknown> {
  id: string;
  prompt: string;
  /**
   * A state to treat as idle this once: a limit or error that may be over, or an unknown screen that the person
   * released.
   */
  despite?: 'limited' | 'error' | 'unknown';
  memo: Memo;
}

export type Outcome =
  | 'verified'
  | 'unverified'
  /** Enter was never safe. The ticket waits, and the plan tries again when it can. */
  | 'withheld'
  /** The text is still in the box after every Enter. */
  | 'ignored';

export interface SubmitResult {
  /** `refused` means that nothing was typed, because the pane had changed since the server's last look. */
  outcome: Outcome | 'refused';
  /** How many prompts in a row the agent has not taken. */
  misses: number;
}

/** A message for an agent in a turn, which its hook or plugin takes at the next tool call. `memo` is kept unread. */
export interface Offer {
  id: string;
  /** For the model. */
  text: string;
  /** One line, for the person who watches the pane. */
  summary: string;
  memo: unknown;
}

export interface MailboxState {
  /** The agent that runs now takes messages in mid-turn. */
  open: boolean;
  /** The host takes it back when the turn ends, so an agent that is seen at rest has none. */
  offered: Offer | null;
  /** The last one that was taken. */
  heard: Offer | null;
}

/** One run of an agent's program. */
export interface AgentProcess {
  pid: number;
  tag: string;
  startedAt: number;
  /** Data from the server that started it, which the host keeps and never reads. */
  memo: unknown;
  /** Set when it has ended by itself. `output` is the end of its screen. */
  exit: { cause: string; output: string; midTurn: boolean } | null;
}

/**
 * All that the server knows of a role's pane. It is state and not a list of events, so a server that has been away
 * needs only the latest. Times are by the host's clock.
 */
export interface PaneState {
  role: string;
  state: RoleState;
  /** The evidence for the state. */
  why: string;
  since: number;
  /** Its input box is on screen. */
  hasBox: boolean;
  /** The input box holds text that is not ours. */
  draft: boolean;
  /** When the person last typed here. */
  typedAt: number;
  /** When the person last began a turn, by pressing Enter while the agent was at rest. */
  enteredAt: number;
  /** When it last printed anything. */
  outputAt: number;
  /** When it last began to work, until it comes to rest. */
  busySince: number | null;
  /** When it was last seen working. */
  workedAt: number;
  /** When it was last seen at its usage limit, or in an error. */
  limitedAt: number;
  /** When the newest command that it has left running in the background was first seen. */
  backgroundSince?: number | null;
  startup: { ready: boolean; over: boolean; inDialog: boolean };
  process: AgentProcess | null;
  /** The prompt that is being typed. */
  submitting: Submit | null;
  /** The last prompt that this process took. The person's Enter can make that happen long after the submit. */
  taken: (Submit & { receipt: 'verified' | 'unverified' }) | null;
  mailbox?: MailboxState;
}

/** What of the screen outlasts the host. The server keeps it in a file. */
export interface SavedLayout {
  layout: Layout;
  /** The folder in which each shell starts, by id. */
  shells: Record<string, string>;
  colours: Partial<Colours>;
}

export interface Joined {
  now: number;
  panes: PaneState[];
  /** The host's own, if an earlier server gave it one. */
  layout: SavedLayout;
}

/** A server's first request. `shell` is what the person's own panes run. */
export const join: Request<{ protocol: number; layout: SavedLayout; shell: Program }, Joined> = { method: 'join' };

export interface RoleSlot {
  id: string;
  /** Where a shell that is opened beside it starts. */
  folder: string;
  /** It gets a tile in the layout, and not only a tab. */
  tiled: boolean;
  /** The other machine that has its agent. Its pane here only shows the one there. */
  host?: string;
}

/** Has the panes of a machine shown over a new link, or with null over none. It is answered when that link has ended. */
export const showRemote: Request<{ host: string; command: LinkCommand | null }, void> = { method: 'show-remote' };

/** Opens a pane for each new role, and ends the agent of each role that is not listed. */
export const setRoles: Request<{ roles: RoleSlot[] }, void> = { method: 'set-roles' };

/** The part of a profile that the host works by. */
export interface PaneRules {
  screen: ScreenRules;
  /** The keys that stop a turn. */
  interrupt: string[];
  /** The keys that erase a row of its box. Without them, a prompt is taken out with Backspace. */
  erase?: string;
}

/** Gives a running agent's pane new rules. */
export const setRules: Request<{ role: string; rules: PaneRules }, void> = { method: 'set-rules' };

export interface Launch {
  program: Program;
  /** Written before the program starts: text by path. */
  files: Record<string, string>;
  /** Where the agent looks for a message at each tool call, if it does. */
  messageFile?: string;
  rules: PaneRules;
  memo: unknown;
}

/** Starts an agent in a pane that has none. `missing` says that its program was not found. */
export const start: Request<{ role: string } & Launch, { missing: string | null }> = { method: 'start' };

/** A pane with no agent in it: one that is about to get one, or one that stays empty. */
export interface Vacancy {
  state: 'starting' | 'exited' | 'stopped';
  why: string;
  /** Shown in the pane. */
  message?: string;
}

/** Ends a role's agent and all that it started, if it has one. */
export const vacate: Request<{ role: string } & Vacancy, void> = { method: 'vacate' };

/** Types a prompt. `tag` and `lastTaken` are what the server last saw, and the host refuses if they are out of date. */
export const submit: Request<{ role: string; tag?: string; lastTaken?: string } & Submit, SubmitResult> = {
  method: 'submit',
};

/** News of a prompt that is being typed: it is no longer wanted, or the role has written an answer to it. */
export type SubmitNews = 'withdrawn' | 'answered';
export const submitNews: Notification<{ role: string; id: string; news: SubmitNews }> = { method: 'submit-news' };

/** Replaces the message that is held ready. It does nothing if `lastHeard` is out of date, or the turn is over. */
export const offer: Request<{ role: string; offer: Offer | null; lastHeard?: string }, void> = { method: 'offer' };

/** Stops a turn, and answers whether there was one. */
export const interrupt: Request<{ role: string }, boolean> = { method: 'interrupt' };

/** Reads the screen now, sends the pane's state, and answers with the screen's text. */
export const look: Request<{ role: string }, string> = { method: 'look' };

export const DIALOG_KEYS = ['enter', 'escape', 'up', 'down', 'left', 'right', 'tab', 'space', ...'123456789yn'];

export interface ShownScreen {
  text: string;
  /** Stands for the dialog as it is in `text`, if there is one. Any key, from anyone, makes it another. */
  dialog: string | null;
}

export const showDialog: Request<{ role: string }, ShownScreen> = { method: 'show-dialog' };

/** Presses one of `DIALOG_KEYS` if this dialog is still on screen, and answers whether it was. */
export const answerDialog: Request<{ role: string; dialog: string; key: string }, boolean> = {
  method: 'answer-dialog',
};

export const saveScreen: Request<{ role: string }, Fixture> = { method: 'save-screen' };

/** The server takes clients now. */
export const ready: Notification<undefined> = { method: 'ready' };

/** To the server: the panes that have changed. A request's effects are sent before its answer. */
export const paneStates: Notification<PaneState[]> = { method: 'pane-states' };

/** To the server: the layout has changed. */
export const saveLayout: Notification<SavedLayout> = { method: 'save-layout' };

/** To the server: end, and leave the agents to the next one. */
export const retire: Notification<undefined> = { method: 'retire' };
