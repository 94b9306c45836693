import { type Board, current, type Entry, isUnfinished } from '../../board/entry.ts';
import { currentTasks } from '../../routing/current-tasks.ts';
import type { TeamState } from '../../routing/plan-input.ts';
import { pendingTickets } from '../../routing/queue.ts';
import { groupBy } from '../../support/collections.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import { isPerson } from '../../tickets/address.ts';
import { type News, newsOf } from './news.ts';

/** A thread in which no task is left to do. */
export interface Ending {
  news: News;
  root: Entry;
  /** Infinite if the journal does not say, as of a task that was cancelled. */
  at: number;
}

const known = new WeakMap<Board, Map<string, Ending>>();

export function endingsOf(team: LiveTeam, state: TeamState): Ending[] {
  const endings = [...endingsByThread(state).values()];
  const stirring = threadsBeingRead(team, state);
  return endings.filter(({ root }) => isPerson(root.ticket.from) || !stirring.has(root.thread));
}

export function endingsByThread(state: TeamState): ReadonlyMap<string, Ending> {
  const endings = known.get(state.board) ?? new Map(findEndings(state).map((it) => [it.root.thread, it]));
  known.set(state.board, endings);
  return endings;
}

function findEndings({ board, history }: TeamState): Ending[] {
  const tasks = [...board.values()].filter(({ kind }) => kind === 'task');
  return [...groupBy(tasks, ({ thread }) => thread).values()].flatMap((thread) => {
    const [first] = thread;
    if (!first || thread.some((task) => isUnfinished(task) || task.pending)) return [];
    const root = current(first);
    const news = newsOf({
      // A thread that is taken up again ends again.
      key: `finished:${root.thread}:${thread.length}:${root.replies.length}:${root.state}`,
      event: 'finished',
      text: `Thread ${root.ticket.seq} has ended, ${root.state}: ${root.ticket.title}`,
      role: root.holder ?? root.ticket.to,
      entry: root,
      since: (root.replies.at(-1) ?? root).ticket.modified,
    });
    const times = thread.map(({ id }) => history.tickets.outcomes.get(id)?.at);
    return {
      root,
      news,
      at: times.reduce((last, at) => Math.max(last, at ? Date.parse(at) : Number.POSITIVE_INFINITY), 0),
    };
  });
}

/** A role that began a thread may add to it when it reads the last reply, so the end waits for that turn. */
function threadsBeingRead(team: LiveTeam, state: TeamState): Set<string | undefined> {
  const due = pendingTickets(state, currentTasks(state)).flatMap(({ entry: { id } }) => {
    const reason = state.waiting.get(id)?.reason;
    return !reason || reason === 'working' || reason === 'busy' ? id : [];
  });
  const read = [...team.runners.values()].flatMap((runner) =>
    runner.delivering || runner.busySince !== null ? runner.turn.tickets : [],
  );
  return new Set([...due, ...read].map((id) => state.board.get(id)?.thread));
}
