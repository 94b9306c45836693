/** What `agentteam run` was asked to do. */
export interface RunOrder {
  /** The backlog, relative to the project's root. */
  file: string;
  workflow: string;
  /** The branch that the person agreed to have commits on. */
  branch: string;
  /** The tries that each item gets. */
  attempts: number;
  /** How many items may be in hand at once. One if absent. */
  jobs?: number;
  /** Each item that passes gets a pull request, and no commit on the branch. */
  pr?: boolean;
  items?: number;
  ms?: number;
  tokens?: number;
  /** It goes on from a run that was cut short, and leaves alone what that one gave up. */
  continues: boolean;
}

export interface RunEnding {
  cause: 'finished' | 'stopped' | 'limit' | 'failures' | 'fault';
  text: string;
}

/** Where the person's checkout stood: its commit, and a checkpoint of its files. */
interface Footing {
  head: string;
  from: string;
}

export interface ItemStart extends Footing {
  /** The key of its request, which is written after this. */
  mark: string;
  key: string;
  id: string;
  title: string;
  /** It began in a run with `pr`. */
  pr?: boolean;
  /** The published change of its dependencies, on which it is stacked. */
  after?: string;
}

export interface ItemVerdict {
  ticket: string;
  outcome: 'passed' | 'failed' | 'parked';
  /** Why it did not pass. Its first line can stand alone. */
  reason?: string;
  handover?: string;
  /** It passed, but not together with an item that landed meanwhile. That uses up no try. */
  overtaken?: boolean;
  /** It passed, but could not be pushed. */
  unpublished?: boolean;
}

/** What an item changed. */
export interface ItemWork {
  /** One commit on top of where it began. Absent if it changed nothing. */
  work?: string;
  /** The same change to the checkout's files, as checkpoints. Absent if the checkout is not to be touched. */
  change?: { from: string; to: string };
  /** Files in which its edits cannot be told from the person's. They are neither committed nor rolled back. */
  tangled?: string[];
  /** Files in which its edits build on uncommitted ones of the person's, and cannot be committed without them. */
  inseparable?: string[];
}

export interface ItemClose {
  id: string;
  title: string;
  outcome: ItemVerdict['outcome'];
  /** It gets no further try. */
  final: boolean;
  commit?: string;
  ref?: string;
  /** It passed, and its branch stays for a pull request, even if the push has failed. */
  offered?: boolean;
  /** Its pull request, or on another forge its branch there. */
  url?: string;
}

/** The try that a line is about. Version 0.1 had only one in hand, and did not say. */
interface Marked {
  mark?: string;
}

type BacklogEvent =
  | ({ type: 'run-started' } & RunOrder)
  /** `setup` has run. What it left behind is how this checkpoint differs from its parent. */
  | { type: 'run-ready'; checkpoint: string }
  | ({ type: 'run-ended' } & RunEnding)
  | ({ type: 'item-started' } & ItemStart)
  /** Its new tasks, the request first. Git may delete their files. */
  | { type: 'item-tasks'; mark: string; tasks: string[] }
  | ({ type: 'item-resumed' } & Footing)
  /** A pass whose commit is refused is judged a second time. */
  | ({ type: 'item-judged' } & Marked & ItemVerdict)
  | ({ type: 'item-gathered' } & Marked & ItemWork)
  | ({ type: 'item-closed' } & Marked & ItemClose);

declare module '../../journal/event.ts' {
  interface JournalEvents {
    backlog: BacklogEvent;
  }
}
