import type { LastLook } from '../../api/last-look.ts';
import type { Recap, RecapEntry } from '../../api/recap.ts';
import type { Status } from '../../api/status.ts';
import type { Board, Entry } from '../../board/entry.ts';
import { claimOf } from '../../board/rulings.ts';
import { isRun } from '../../board/system.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import { oneLine } from '../../support/text.ts';
import { localDate } from '../../support/time.ts';
import { isPerson } from '../../tickets/address.ts';
import { WorkflowHistory } from '../workflows/index.ts';
import { InboxHistory } from './history.ts';
import type { InboxItem } from './items.ts';

/** The server does nothing else while it reads them. */
const MOST_OLDER = 2000;

/** What has ended since the person last looked, what waits for them now, and what was spent meanwhile. */
export function recapOf(state: ProjectState, status: Status, last: LastLook | null): Recap {
  const since = last?.at ?? 0;
  const recap: Recap = {
    since: last?.at ?? null,
    landed: [],
    done: [],
    failed: [],
    ready: [],
    stuck: [],
    ...spent(status, last),
  };
  for (const ending of state.history.of(InboxHistory).endings) {
    if (ending.at < since) continue;
    const { at } = ending;
    const commit = ending.commit?.slice(0, 7);
    if ('change' in ending) {
      const title = state.board.get(ending.change)?.ticket.title ?? ending.change;
      recap.landed.push({ title, detail: commit ?? '', ticket: ending.change, at });
    } else {
      const { title, passed, url, reason } = ending;
      const part = !passed ? 'failed' : url && !commit ? 'done' : 'landed';
      recap[part].push({ title, detail: commit ?? url ?? reason ?? '', ticket: null, at });
    }
  }
  const onBranches = new Set(status.changes.flatMap(({ id, branch }) => (branch ? id : [])));
  for (const task of [...(last ? olderSince(state.board, since) : []), ...state.board.values()]) {
    const ending = endingOf(task, state);
    if (!ending || ending.at < since) continue;
    if (task.state === 'failed') recap.failed.push(ending);
    else if (!onBranches.has(task.id)) recap.done.push(ending);
  }
  for (const item of status.inbox) {
    if (item.kind === 'ready') recap.ready.push(entryOf(item, state.board.get(item.ticket ?? '')?.ticket.title));
    else if (item.blocking) recap.stuck.push(entryOf(item));
  }
  return recap;
}

/** A night's work can outgrow the working set. This reads older threads back to the day of `time`. */
function olderSince({ older }: Board, time: number): Entry[] {
  const entries: Entry[] = [];
  for (const board of older?.boards() ?? []) {
    const own = [...board.values()];
    if (entries.length >= MOST_OLDER || own.every(({ ticket }) => ticket.date < localDate(time))) break;
    entries.unshift(...own);
  }
  return entries;
}

/** Of what the person asked for, and of any run. A backlog's runs are told of by their items. */
function endingOf(task: Entry, { history }: ProjectState): RecapEntry | null {
  const { id, state, ticket } = task;
  if ((state !== 'done' && state !== 'failed') || ticket.fields.item !== undefined) return null;
  if (!isRun(task) && !isPerson(ticket.from)) return null;
  const claim = claimOf(task);
  if (history.tickets.inherited.has(claim.id)) return null;
  const detail = (state === 'failed' && history.of(WorkflowHistory).finished.get(id)?.text) || '';
  return { title: ticket.title, detail: oneLine(detail), ticket: id, at: claim.ticket.modified };
}

function entryOf({ title, detail, ticket, since }: InboxItem, plainTitle: string = title): RecapEntry {
  return { title: plainTitle, detail, ticket, at: since };
}

function spent({ usage: { tokens, cost } }: Status, last: LastLook | null): Pick<Recap, 'tokens' | 'cost'> {
  return {
    tokens: tokens && { total: Math.max(0, tokens.total - (last?.tokens ?? 0)), partial: tokens.partial },
    cost: cost && { dollars: Math.max(0, cost.dollars - (last?.dollars ?? 0)), partial: cost.partial },
  };
}
