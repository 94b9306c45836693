import { basename, relative } from 'node:path';
import { type Entry, isCalledOff } from '../board/entry.ts';
import type { History } from '../board/history.ts';
import { shortForm } from '../board/lookup.ts';
import { nearMissesOf } from '../board/near-misses.ts';
import { ownOutcome } from '../board/state.ts';
import { isRun } from '../board/system.ts';
import { hasReceived } from '../board/unread.ts';
import type { Project } from '../config/project.ts';
import { dependencyOf } from '../routing/holds.ts';
import { startsTurn } from '../routing/wants.ts';
import { messageOf } from '../support/errors.ts';
import { oneLine } from '../support/text.ts';
import type { Duty, LiveTeam } from '../team/live-team.ts';
import { type Note, writeNote } from '../team/notes.ts';
import { isPerson, isSystem, reaches, rolesFor } from '../tickets/address.ts';
import type { NearMiss } from '../tickets/ticket.ts';

const DEPENDENCY = 'dependency:';
const LATE = 'late:';

/** Tells a role, once, which of its files cannot be routed. It may fix them itself until its turn ends. */
export const reportNearMisses: Duty = (team, state) => {
  const { project, history, listing } = state;
  const untold = nearMissesOf(state).filter(
    ({ path, archived }) => !archived && !history.tickets.misnamed.has(basename(path)),
  );
  for (const role of untold.length > 0 ? listing.roles : []) {
    const own = untold.filter(({ from }) => from && rolesFor(from, listing.roles)[0] === role);
    if (own.length === 0 || isAtWork(team, role)) continue;
    const path = (file: string): string => `\`${oneLine(relative(project.root, file))}\``;
    const line = ({ path: file, cause, likely }: NearMiss): string =>
      `- ${path(file)}: ${oneLine(cause)}.${likely ? ` You probably meant ${path(likely)}.` : ''}`;
    const advice =
      'Nobody has received it. Rename the file, or send it again with `agentteam send` or `agentteam reply`.';
    const body = `${own.slice(0, 50).map(line).join('\n')}\n\n${advice}`;
    team.record({ type: 'misnamed', role, files: own.map((miss) => basename(miss.path)) });
    post(team, project, { to: role, title: 'A ticket of yours cannot be delivered', body });
  }
};

/** Tells the sender, once, of a task that was finished in its own file with no reply, and notes when an edit reopens it. */
export const reportClosedInPlace: Duty = (team, { board, history, project, now }) => {
  for (const task of board.values()) {
    const { id, ticket, holder } = task;
    if (!awaitsClosingNote(task, history)) continue;
    if (holder && isAtWork(team, holder)) continue;
    if (now < ticket.completeAt) continue;
    team.record({ type: 'closed', ticket: id });
    if (isSystem(ticket.from) || task.state === 'cancelled') continue;
    const title = `${holder ?? ticket.to} marked ${ticket.seq} as ${task.state}, and wrote no reply`;
    const body = `Anything more is in the task itself: ${relative(project.root, ticket.path)}`;
    post(team, project, { to: ticket.from, about: task, title, body });
  }
  for (const task of board.values()) {
    const open = (task.state === 'active' || task.state === 'open') && history.tickets.closed.has(task.id);
    if (open && now >= task.ticket.completeAt && !hasReply(task)) team.record({ type: 'reopened', ticket: task.id });
  }
};

/** A task that was finished in its own file, which its sender has yet to hear. */
export function awaitsClosingNote(task: Entry, { tickets }: History): boolean {
  const { id, kind, ticket, holder } = task;
  if (kind !== 'task' || !ticket.status || ticket.archived || tickets.closed.has(id) || !isClosedInPlace(task))
    return false;
  // A task that was already finished when it was first seen is not reported.
  return holder !== null || (isPerson(ticket.to) && tickets.seen.get(id)?.open === true);
}

/** Tells the person of a task that waits for what will never be done, and takes that back when it no longer does. */
export const reportStuckDependencies: Duty = (team, state) => {
  const keys = new Set<string>();
  for (const task of state.board.values()) {
    if (task.ticket.dependsOn.length === 0 || (task.state !== 'open' && task.state !== 'active')) continue;
    // A step has the dependencies of its run, which gets the notice.
    if (task.parent && isRun(task.parent) && isSystem(task.ticket.from)) continue;
    const wait = state.history.tickets.held.has(task.id) ? null : dependencyOf(task, state);
    if (!wait?.stuck) continue;
    const key = `${DEPENDENCY}${task.id}:${wait.detail}`;
    keys.add(key);
    team.tell({
      key,
      ticket: task.id,
      text: `${task.ticket.seq} ${wait.detail}. \`agentteam release ${shortForm(task)}\` sends it anyway.`,
    });
  }
  const stale = [...state.history.notices.open.keys()].filter((key) => key.startsWith(DEPENDENCY) && !keys.has(key));
  for (const key of stale) team.record({ type: 'dismissed', key });
};

/** Tells the person when a role finished its task before their note reached it. The notice goes once it has. */
export const reportLateWords: Duty = (team, { board, history }) => {
  const keys = new Set<string>();
  for (const note of board.values()) {
    const { id, kind, replyTo: task, ticket } = note;
    if (kind !== 'note' || !task?.holder || !isPerson(ticket.from) || isCalledOff(task)) continue;
    const role = task.holder;
    if (!reaches(ticket.to, role) || hasReceived(history, note, role) || startsTurn(note, role, history)) continue;
    const remedy = `It goes with its next prompt, or now with \`agentteam release ${shortForm(note)}\`.`;
    const text = `${role} finished ${task.ticket.seq} before it got your "${oneLine(ticket.title)}". ${remedy}`;
    keys.add(LATE + id);
    team.tell({ key: LATE + id, text, role, ticket: id });
  }
  const stale = [...history.notices.open.keys()].filter((key) => key.startsWith(LATE) && !keys.has(key));
  for (const key of stale) team.record({ type: 'dismissed', key });
};

function isClosedInPlace(task: Entry): boolean {
  const { state } = ownOutcome(task.ticket);
  return state !== 'open' && state !== 'active' && state === task.state && !hasReply(task);
}

function hasReply({ replies }: Entry): boolean {
  return replies.some(({ kind }) => kind === 'reply');
}

function isAtWork({ runners }: LiveTeam, role: string): boolean {
  const runner = runners.get(role);
  return runner !== undefined && (runner.busySince !== null || runner.delivering);
}

/** A folder that cannot be written must not stop the round. */
function post(team: LiveTeam, project: Project, note: Note): void {
  try {
    writeNote(project, note);
  } catch (error) {
    team.tell({ key: `unwritten:${Date.now()}`, text: `A note could not be written: ${messageOf(error)}` });
  }
}
