import type { TeamState } from '../../routing/plan-input.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import type { Hook } from './config.ts';
import { type AllNews, HOOK_NOTICE } from './happenings.ts';
import { NotifyHistory } from './history.ts';
import { digest, type News } from './news.ts';
import { flawOf, postNews } from './post.ts';
import { type Failure, SERVICES } from './services.ts';

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 5 * 60_000;
/** The person hears of a webhook that has failed this many times in a row. */
const QUIET_FAILURES = 3;

/** Names a webhook in the journal. With another address or other occasions it is another one. */
export function hookId({ kind, url, url_env, on }: Hook): string {
  return digest(JSON.stringify([kind, url, url_env, on]));
}

/** One webhook's pace and retries. It keeps no queue: what is due is whatever the journal says that it has not had. */
export class Outbox {
  readonly #team: LiveTeam;
  readonly #id: string;
  readonly #stop: AbortSignal;
  #sending: Promise<void> | null = null;
  #nextAt = 0;
  #failures = 0;
  /** What the person was last told is wrong, until a post arrives. */
  #complaint: string | null = null;

  constructor(team: LiveTeam, id: string, stop: AbortSignal) {
    this.#team = team;
    this.#id = id;
    this.#stop = stop;
  }

  /** Starts a post if one is due, and never waits for it. */
  tend(hook: Hook, allNews: AllNews, state: TeamState): void {
    if (!state.history.of(NotifyHistory).addedAt.has(this.#id))
      this.#settle(
        hook,
        'added',
        allNews.past.map(({ id }) => id),
      );
    const flaw = flawOf(hook);
    if (flaw) this.#complain(hook, `cannot be used: ${flaw} in the server's environment. Set it, then run down and up`);
    const due = flaw || this.#sending ? [] : this.#due(hook, allNews, state);
    if (due.length === 0) return;
    if (state.now < this.#nextAt) this.#team.wake(this.#nextAt);
    else this.#sending = this.#send(hook, due, allNews, state);
  }

  /** The last word before the server stops, which is often that the last thread has ended. */
  async flush(hook: Hook, allNews: AllNews, state: TeamState): Promise<void> {
    await this.#sending;
    while (this.#failures === 0 && !this.#stop.aborted && !flawOf(hook)) {
      const due = this.#due(hook, allNews, state);
      if (due.length === 0) return;
      await this.#send(hook, due, allNews, state);
      // One post out of turn is a burst that every service allows.
      if (hook.kind !== 'json') return;
    }
  }

  #due(hook: Hook, { past, standing, covers, endedAt }: AllNews, { history, now }: TeamState): News[] {
    const notified = history.of(NotifyHistory);
    const due: News[] = [];
    const covered = new Set<string | undefined>();
    for (const news of [...past, ...standing]) {
      if (notified.isDone(this.#id, news.id) || covered.has(news.id) || !hook.on.some((event) => event === news.event))
        continue;
      if (notified.predates(this.#id, endedAt.get(news.id))) continue;
      const at = news.event === 'attention' && hook.after > 0 ? Date.parse(news.at) + hook.after : now;
      if (at <= now) due.push(news);
      else this.#team.wake(at);
      covered.add(covers.get(news.id));
    }
    return due;
  }

  async #send(hook: Hook, due: News[], { covers }: AllNews, { project }: TeamState): Promise<void> {
    const service = SERVICES[hook.kind];
    const news = service.fit(due);
    const ids = news.flatMap(({ id }) => [id, covers.get(id) ?? []].flat());
    const failure = await postNews(hook, project.name, news, this.#stop);
    this.#sending = null;
    this.#nextAt = Date.now() + Math.max(service.gapMs, this.#waitAfter(failure));
    this.#team.wake(this.#nextAt);
    if (!failure) {
      this.#settle(hook, 'sent', ids);
      this.#complaint = null;
      this.#withdraw();
    } else if (failure.retryMs === undefined) {
      this.#settle(hook, 'refused', ids);
      this.#complain(hook, `refused a message (${failure.cause}). \`agentteam notify\` tries it`);
    } else if (this.#failures >= QUIET_FAILURES && !this.#stop.aborted) {
      this.#complain(hook, `takes nothing (${failure.cause}). Its messages wait, and are tried again`);
    }
  }

  #waitAfter(failure: Failure | null): number {
    if (failure?.retryMs === undefined) {
      this.#failures = 0;
      return 0;
    }
    return Math.max(failure.retryMs, Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS));
  }

  #settle({ kind }: Hook, outcome: 'sent' | 'refused' | 'added', news: string[]): void {
    this.#team.record({ type: 'notified', hook: this.#id, kind, outcome, news });
  }

  #complain({ kind }: Hook, complaint: string): void {
    if (complaint === this.#complaint) return;
    this.#complaint = complaint;
    this.#withdraw();
    this.#team.tell({ key: `${HOOK_NOTICE}${this.#id}:${Date.now()}`, text: `The ${kind} webhook ${complaint}.` });
  }

  #withdraw(): void {
    const open = [...this.#team.store.getState().history.notices.open.keys()];
    const own = open.filter((key) => key.startsWith(HOOK_NOTICE + this.#id));
    this.#team.record(...own.map((key) => ({ type: 'dismissed' as const, key })));
  }
}
