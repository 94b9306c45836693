import { relative } from 'node:path';
import type { Entry } from '../board/entry.ts';
import type { Waiting } from '../routing/plan-input.ts';
import type { Kind, NearMiss, TaskState, Verdict } from '../tickets/ticket.ts';

/** A ticket as `--json` prints it. Fields may be added, and are never removed or changed. */
export interface TicketSummary {
  id: string;
  /** The path from the project's root. */
  file: string;
  kind: Kind;
  date: string;
  seq: string;
  from: string;
  to: string;
  title: string;
  state: TaskState | null;
  verdict: Verdict | null;
  parent: string | null;
  replyTo: string | null;
  archived: boolean;
  waiting: Waiting | null;
  /** The id of the first ticket of its thread. */
  thread: string;
  /** Its place in the thread was inferred. */
  inferred: boolean;
  /** An ISO time. */
  created: string;
  /** The role that it was given to. */
  holder: string | null;
  /** 0 goes first. */
  priority: number;
  /** The ids of the tasks that it depends on. */
  dependsOn: string[];
  /** Its own status, as written. */
  status: string | null;
  warnings: string[];
}

export interface TicketDetail extends TicketSummary {
  body: string;
  /** The id of a step's question, if this ticket passes one on. Only `show` gives it. */
  relays?: string;
}

export function summarize(entry: Entry, root: string, waiting: ReadonlyMap<string, Waiting>): TicketSummary {
  const { id, kind, state, verdict, thread, inferred, ticket } = entry;
  const { date, seq, from, to, title, archived } = ticket;
  return {
    id,
    file: ticket.path.startsWith(`${root}/`) ? ticket.path.slice(root.length + 1) : relative(root, ticket.path),
    kind,
    date,
    seq,
    from,
    to,
    title,
    state,
    verdict,
    parent: entry.parent?.id ?? null,
    replyTo: entry.replyTo?.id ?? null,
    archived,
    waiting: waiting.get(id) ?? null,
    thread,
    inferred,
    created: new Date(ticket.created).toISOString(),
    holder: entry.holder,
    priority: ticket.priority,
    dependsOn: entry.dependencies.map((task) => task.id),
    status: ticket.status?.text ?? null,
    warnings: [...ticket.warnings, ...entry.warnings],
  };
}

/** A file that looks meant as a ticket and cannot be routed. Paths are from the project's root. */
export interface NearMissSummary {
  file: string;
  cause: string;
  likely: string | null;
}

export function summarizeMiss({ path, cause, likely }: NearMiss, root: string): NearMissSummary {
  return { file: relative(root, path), cause, likely: likely && relative(root, likely) };
}
