import type { Attention } from '../api/status.ts';
import { awaitsAnswer, awaitsPerson } from '../board/unread.ts';
import type { TeamState } from '../routing/plan-input.ts';
import { groupBy } from '../support/collections.ts';
import type { Feature } from './live-team.ts';

/** All that needs the person, oldest first. */
export function attentionOf(state: TeamState, features: readonly Feature[]): Attention[] {
  const { board, history, roles } = state;
  const panes = roles
    .filter(({ state }) => state === 'asking' || state === 'exited')
    .map(({ id, state, since, why }): Attention => {
      const text = state === 'asking' ? `${id} shows a dialog` : `${id} has exited: ${why}`;
      return { kind: 'role', key: `${state}:${id}:${since}`, text, role: id, since };
    });
  const inbox = [...board.values()]
    .filter((entry) => awaitsPerson(history, entry) || awaitsAnswer(history, entry))
    .map(({ id, ticket }): Attention => {
      const text = `${ticket.from}: ${ticket.title}`;
      return { kind: 'ticket', key: `inbox:${id}:${ticket.digest}`, text, ticket: id, since: ticket.modified };
    });
  const notices = [...history.notices.open.values()].map((notice): Attention => ({ kind: 'notice', ...notice }));
  const more = features.flatMap(({ attention }) => attention?.(state) ?? []);
  return [...panes, ...inbox, ...more, ...heldThreads(state), ...notices].sort((a, b) => a.since - b.since);
}

/** Threads that have passed a limit. Releasing the first task that waits lets the whole thread go on. */
function heldThreads({ board, waiting }: TeamState): Attention[] {
  const held = [...waiting].flatMap(
    ([id, { reason }]) => ((reason === 'loop' || reason === 'budget' || reason === 'untrusted') && board.get(id)) || [],
  );
  return [...groupBy(held, ({ thread }) => thread).values()].flatMap((tasks) =>
    tasks.slice(0, 1).map(({ id, ticket }): Attention => {
      const text = `${ticket.seq} ${ticket.title}: ${waiting.get(id)?.detail}`;
      return { kind: 'thread', key: `held:${id}`, text, ticket: id, since: ticket.modified };
    }),
  );
}
