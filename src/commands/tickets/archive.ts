import { relative } from 'node:path';
import * as z from 'zod';
import { type Entry, isUnfinished, threadOf } from '../../board/entry.ts';
import { requireTicket } from '../../board/lookup.ts';
import { isRun } from '../../board/system.ts';
import { awaitsPerson } from '../../board/unread.ts';
import { hasUnmergedWork } from '../../features/changes/index.ts';
import { pendingTickets } from '../../routing/queue.ts';
import { groupBy } from '../../support/collections.ts';
import { UserError } from '../../support/errors.ts';
import { plural } from '../../support/text.ts';
import { defineCommand } from '../../team/command.ts';
import { ticketArgument } from '../../team/command-arguments.ts';
import { isPerson } from '../../tickets/address.ts';
import { moveToArchive } from '../../tickets/archive.ts';

/** How many of the threads that were not archived get their reason printed. */
const LISTED = 5;

export const archive = defineCommand({
  name: 'archive',
  summary: "Move a ticket's finished thread to the archive, or every finished thread",
  where: 'files',
  input: z.object({ ticket: ticketArgument.optional() }),
  positional: ['ticket'],
  run({ ticket }, { project, records, allRecords, caller }) {
    const state = ticket === undefined ? allRecords() : records();
    const { board, history } = state;
    const live = [...board.values()].filter((entry) => !entry.ticket.archived);
    const undelivered = pendingTickets({ ...state, project, roles: [], now: Date.now() }, new Map());
    const unheard = new Set(
      undelivered.filter(({ candidates }) => !candidates.includes(caller)).map(({ entry }) => entry),
    );
    const isReadyChange = (entry: Entry): boolean =>
      isRun(entry) && entry.state === 'done' && hasUnmergedWork(entry, state);
    const obstacleIn = (thread: Entry[]): string | null => {
      const open = thread.find((entry) => isUnfinished(entry) || entry.pending);
      if (open) return `${open.id} is still ${open.pending ? `waiting: ${open.pending.detail}` : open.state}`;
      const change = thread.find(isReadyChange);
      if (change && (ticket === undefined || !isPerson(caller))) return `${change.id} is neither merged nor cancelled`;
      if (isPerson(caller)) return null;
      // Archived mail is never shown as new, so a role must not file away what others have not seen.
      const unread = thread.find((entry) => awaitsPerson(history, entry) || unheard.has(entry));
      return unread
        ? `${isPerson(unread.ticket.to) ? 'the person' : unread.ticket.to} has not read ${unread.id} yet`
        : null;
    };
    // Unless it is named, these stay: an issue or a review, a blocked task, and a note that is still on its way.
    const reasonToKeep = (thread: Entry[]): string | null => {
      if (thread.every((entry) => entry.ticket.to === '')) return `${thread[0]?.id} is addressed to nobody`;
      const blocked = thread.find(({ state }) => state === 'blocked');
      if (blocked) return `${blocked.id} is blocked`;
      const note = thread.find((entry) => entry.kind === 'note' && unheard.has(entry));
      return note ? `${note.id} is still on its way` : null;
    };

    const threads = groupBy(live, ({ thread }) => thread);
    const judged = [...threads].map(([thread, entries]) => ({
      thread,
      entries,
      why: obstacleIn(entries) ?? reasonToKeep(entries),
    }));
    const kept = ticket === undefined ? judged.flatMap(({ thread, why }) => (why ? { thread, why } : [])) : [];
    let chosen = judged.flatMap(({ entries, why }) => (why ? [] : entries));
    if (ticket !== undefined) {
      chosen = threadOf(board, requireTicket(board, ticket)).filter((entry) => !entry.ticket.archived);
      const obstacle = obstacleIn(chosen);
      if (obstacle) throw new UserError(`Nothing was archived: ${obstacle}.`);
    }
    if (chosen.length === 0) return { archived: [], folder: null, kept, unmerged: [] };
    const folder = moveToArchive(
      project.workspace,
      chosen.map((entry) => entry.ticket),
    );
    const unmerged = chosen.filter(isReadyChange).map(({ id }) => id);
    return { archived: chosen.map(({ id }) => id), folder: relative(project.root, folder), kept, unmerged };
  },
  print({ archived, folder, kept, unmerged }) {
    const moved = folder ? `Moved ${plural(archived.length, 'ticket')} to ${folder}.` : 'There is nothing to archive.';
    const warnings = unmerged.map(
      (id) => `${id} is not merged, so it stays in \`changes\` until you merge or cancel it.`,
    );
    if (kept.length === 0) return [moved, ...warnings].join('\n');
    const reasons = kept.slice(0, LISTED).map(({ why }) => why);
    return `${moved}\nKept ${plural(kept.length, 'thread')}: ${reasons.join('; ')}${kept.length > LISTED ? '; and more' : ''}.`;
  },
});
