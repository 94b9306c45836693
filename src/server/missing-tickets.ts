import { existsSync, readFileSync } from 'node:fs';
import { type Board, type Entry, isUnfinished } from '../board/entry.ts';
import type { History } from '../board/history.ts';
import { hasReceived } from '../board/unread.ts';
import type { TeamState } from '../routing/plan-input.ts';
import { hasCode } from '../support/errors.ts';
import { plural } from '../support/text.ts';
import type { Duty, Feature, LiveTeam } from '../team/live-team.ts';
import { ADMIN, isBroadcast, isPerson, isSystem } from '../tickets/address.ts';
import { type Copy, copiesIn, markReported, removeCopy, saveCopy } from '../tickets/copies.ts';
import { type FileFacts, readTicketFile } from '../tickets/file.ts';
import type { Workspace } from '../tickets/workspace.ts';

/** An editor, or git, may remove a file just before it writes the new one. */
const GRACE_MS = 1000;
const NOTICE = 'missing:';
/** How many tickets a notice names. */
const NAMED = 10;

/** Keeps a copy of each ticket that someone has yet to act on or that a feature needs, and tells the person when one of those disappears. */
export function watchForMissingTickets(features: readonly Feature[]): Duty {
  let checked: Board | null = null;
  let lastNeeded = '';
  /** The text that each copy was last given. */
  let digests = new Map<string, string>();
  let absentSince = new Map<string, number>();
  return (team, state) => {
    const { board, history, project } = state;
    const needed = new Set(features.flatMap(({ needs }) => needs?.(state) ?? []).map(({ id }) => id));
    const neededNow = [...needed].join();
    if (board === checked && neededNow === lastNeeded && absentSince.size === 0) return;
    [checked, lastNeeded] = [board, neededNow];
    const isKept = (entry: Entry): boolean => needed.has(entry.id) || isOutstanding(entry, history);
    const copies = copiesIn(project.workspace);
    const kept = new Set<string>();
    for (const copy of copies) {
      const entry = board.get(copy.id);
      if (!entry) continue;
      if (copy.reported) reopenIfReplaced(team, entry, copy, project.workspace);
      if (copy.reported || !isKept(entry) || entry.ticket.path !== copy.original) removeCopy(copy);
      else kept.add(copy.id);
    }
    const outstanding = [...board.values()].filter(isKept);
    for (const { id, ticket } of outstanding) {
      if (!kept.has(id) || (digests.get(id) ?? ticket.digest) !== ticket.digest)
        copyFile(project.workspace, ticket.path);
    }
    digests = new Map(outstanding.map(({ id, ticket }) => [id, ticket.digest]));

    const absent = copies.filter(({ id }) => !board.has(id));
    const unreported = absent.filter(({ reported }) => !reported);
    const time = performance.now();
    absentSince = new Map(unreported.map(({ id }) => [id, absentSince.get(id) ?? time]));
    if ([...absentSince.values()].some((since) => time - since < GRACE_MS)) team.wake(state.now + GRACE_MS / 4);
    else if (unreported.length > 0) report(team, state, unreported);
    withdrawNotices(team, history, absent);
  };
}

/** An unfinished task, or a message that its recipient has not had. */
function isOutstanding(entry: Entry, history: History): boolean {
  const { to, archived } = entry.ticket;
  if (entry.kind === 'task') return !archived && isUnfinished(entry);
  if (!to || isBroadcast(to) || isSystem(to)) return false;
  return !hasReceived(history, entry, isPerson(to) ? ADMIN : (entry.holder ?? to));
}

function copyFile(workspace: Workspace, path: string): void {
  try {
    saveCopy(workspace, path, readFileSync(path));
  } catch (error) {
    if (!hasCode(error, 'ENOENT') || existsSync(path)) throw error;
  }
}

/** Another text under the name of a lost task is a new task, which its role has not had and nobody has approved. */
function reopenIfReplaced(team: LiveTeam, entry: Entry, copy: Copy, workspace: Workspace): void {
  if (entry.holder && isUnfinished(entry) && factsOf(copy, workspace)?.digest !== entry.ticket.digest)
    team.record({ type: 'reopened', ticket: entry.id });
}

function report(team: LiveTeam, { board, project: { workspace } }: TeamState, copies: Copy[]): void {
  const lost: (Copy & { title: string })[] = [];
  for (const copy of copies) {
    const facts = factsOf(copy, workspace);
    const isRenamed = [...board.values()].some(
      ({ ticket }) => ticket.digest === facts?.digest && copy.id.includes(`-${ticket.seq}-`),
    );
    if (isRenamed) removeCopy(copy);
    else lost.push({ ...copy, title: facts?.title ?? '' });
  }
  if (lost.length === 0) return;
  const names = lost.slice(0, NAMED).map(({ id, title }) => `${id} (${title})`);
  const more = lost.length > NAMED ? `, and ${lost.length - NAMED} more` : '';
  const text = `${plural(lost.length, 'unfinished ticket')} ${lost.length === 1 ? 'was' : 'were'} deleted, perhaps by git: ${names.join(', ')}${more}. After a stash or a switch, undo that with git. Otherwise run \`agentteam restore\`.`;
  // The notice is on disk first, so that a crash can repeat it but not lose it.
  const key = `${NOTICE}${Date.now()}:${lost.map(({ id }) => id).join(':')}`;
  if (team.recordFirst({ type: 'notice', key, text })) for (const copy of lost) markReported(workspace, copy);
  team.wake(Date.now() + GRACE_MS);
}

function withdrawNotices(team: LiveTeam, history: History, absent: Copy[]): void {
  const ids = new Set(absent.map(({ id }) => id));
  const over = [...history.notices.open.keys()].filter(
    (key) => key.startsWith(NOTICE) && !key.split(':').some((id) => ids.has(id)),
  );
  team.record(...over.map((key) => ({ type: 'dismissed' as const, key })));
}

function factsOf({ file }: Copy, workspace: Workspace): FileFacts | null {
  const reading = readTicketFile(file, '', workspace);
  return reading && 'digest' in reading ? reading : null;
}
