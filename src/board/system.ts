import { isSystem } from '../tickets/address.ts';
import type { Entry } from './entry.ts';

// What the front matter of the server's own tickets means.

export interface StepMark {
  run: string;
  step: string;
  round: number;
}

/** The step that a task is, if it is one. */
export function stepMarkOf({ kind, ticket }: Entry): StepMark | null {
  const { run, step, round } = ticket.fields;
  const marked = typeof run === 'string' && typeof step === 'string' && typeof round === 'number';
  return marked && kind === 'task' && isSystem(ticket.from) ? { run, step, round } : null;
}

/** A request to the server to run a workflow. */
export function isRun(entry: Entry): boolean {
  return entry.kind === 'task' && isSystem(entry.ticket.to) && !stepMarkOf(entry);
}

/** The request of the change that a ticket is part of: the nearest run at or above it. */
export function changeOf(entry: Entry): Entry | null {
  let above: Entry | null = entry;
  while (above && !isRun(above)) above = above.replyTo ?? above.parent;
  return above;
}

/** A task and all the tasks below it, but for other changes that were started from there. */
export function tasksWithin(task: Entry): Entry[] {
  return [task, ...task.children.filter((child) => !isRun(child)).flatMap(tasksWithin)];
}

/** The repairs of a task, oldest first. A reassigned one leaves its place to the task that took over. */
export function repairsOf(task: Entry): Entry[] {
  return task.children.filter(
    ({ ticket, successor }) => !successor && isSystem(ticket.from) && ticket.fields.repairs === task.id,
  );
}

/** A front matter value that may be one word, several with commas between, or a list. */
export function wordsOf(value: unknown): string[] {
  return [value]
    .flat()
    .flatMap((item) => (typeof item === 'string' || typeof item === 'number' ? String(item).split(',') : []))
    .map((word) => word.trim())
    .filter(Boolean);
}
