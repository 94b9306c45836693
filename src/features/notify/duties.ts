import type { Duty, FeatureWork, LiveTeam } from '../../team/live-team.ts';
import type { Hook } from './config.ts';
import { allNewsOf } from './happenings.ts';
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
