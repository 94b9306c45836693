import type { Entry } from '../../board/entry.ts';
import type { TeamState } from '../../routing/plan-input.ts';
import type { Duty, FeatureWork, LiveTeam } from '../../team/live-team.ts';
import type { Hook } from './config.ts';
import { endingsByThread } from './endings.ts';
import { allNewsOf } from './happenings.ts';
import { NotifyHistory } from './history.ts';
import { hookId, Outbox } from './outbox.ts';

/** How long a stop waits for the last messages. */
const LAST_WORD_MS = 2000;

/** Keeps one outbox for each webhook, and offers each the news on every round. */
export function sendNews(team: LiveTeam): FeatureWork {
  const giveUp = new AbortController();
  const outboxes = new Map<string, Outbox>();
  const outboxOf = (hook: Hook): Outbox => {
    const id = hookId(hook);
    const outbox = outboxes.get(id) ?? new Outbox(team, id, giveUp.signal);
    outboxes.set(id, outbox);
    return outbox;
  };
  const send: Duty = (_, state) => {
    const { notify } = state.project.config;
    if (notify.length === 0) return;
    const allNews = allNewsOf(team, state);
    for (const hook of notify) outboxOf(hook).tend(hook, allNews, state);
  };
  const stop = async (): Promise<void> => {
    if (outboxes.size === 0) return;
    const state = team.store.getState();
    const allNews = allNewsOf(team, state);
    const timer = setTimeout(() => giveUp.abort(), LAST_WORD_MS);
    await Promise.all(state.project.config.notify.map((hook) => outboxOf(hook).flush(hook, allNews, state)));
    clearTimeout(timer);
  };
  return { duties: [send], stop };
}

/** Whether a webhook has yet to hear that this ticket's thread has ended. */
export function isUntold({ id }: Entry, state: TeamState): boolean {
  const hooks = state.project.config.notify.filter(({ on }) => on.includes('finished'));
  const ending = hooks.length > 0 && endingsByThread(state).get(id);
  if (!ending) return false;
  const notified = state.history.of(NotifyHistory);
  return hooks
    .map(hookId)
    .some((hook) => !notified.isDone(hook, ending.news.id) && !notified.predates(hook, ending.at));
}
