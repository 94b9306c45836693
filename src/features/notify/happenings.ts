import type { Attention } from '../../api/status.ts';
import type { Entry } from '../../board/entry.ts';
import { currentTasks } from '../../routing/current-tasks.ts';
import type { TeamState } from '../../routing/plan-input.ts';
import { attentionOf } from '../../team/attention.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import { isPerson } from '../../tickets/address.ts';
import { endingsOf } from './endings.ts';
import { NotifyHistory } from './history.ts';
import { type News, newsOf } from './news.ts';

/** The notices that say that a webhook fails. They stay at the terminal. */
export const HOOK_NOTICE = 'notify:';
const LIMIT_NOTICE = /^(?:watch:limit|fallback|no-fallback):/;

export interface AllNews {
  /** Events that are in the past. A webhook that is added later does not get them. */
  past: News[];
  /** What still needs the person. It is no longer sent once it has been dealt with. */
  standing: News[];
  /** The end of a thread also tells of the reply that ended it. Both by id. */
  covers: ReadonlyMap<string, string>;
  /** When each thread ended, by the id of that news. */
  endedAt: ReadonlyMap<string, number>;
}

/** All that there is to tell, whether or not it has been told. */
export function allNewsOf(team: LiveTeam, state: TeamState): AllNews {
  const { board, history, roles } = state;
  const tasksInHand = currentTasks(state);
  const endings = endingsOf(team, state);
  const crashes = roles.flatMap(({ id: role, state: now }) => {
    const crash = history.of(NotifyHistory).crashes.get(role);
    if (!crash) return [];
    // Its screen stays out of the text, as it may show anything.
    const what = now === 'exited' ? 'has stopped, and waits for agentteam restart' : 'has crashed, and starts again';
    const key = now === 'exited' ? `stopped:${role}:${crash.at}` : `crashed:${role}:${crash.since}`;
    const text = `${role} ${what}: ${crash.cause}`;
    return newsOf({ key, event: 'crashed', text, role, entry: tasksInHand.get(role), since: crash.at });
  });

  const covers = new Map<string, string>();
  const fromAttention = ({ key, text, role, ticket = '', since }: Attention): News => {
    const entry = board.get(ticket) ?? tasksInHand.get(role ?? '');
    const event = LIMIT_NOTICE.test(key) ? 'limited' : 'attention';
    const news = newsOf({ key, event, text, role: role ?? (entry && roleOf(entry)), entry, since });
    const ending = entry?.replyTo && endings.find(({ root }) => root.replies.at(-1) === entry);
    if (ending) covers.set(ending.news.id, news.id);
    return news;
  };
  const standing = attentionOf(state, team.features).filter(
    ({ key }) => !key.startsWith(HOOK_NOTICE) && !key.startsWith('exited:'),
  );
  const endedAt = new Map(endings.map(({ news, at }) => [news.id, at]));
  return {
    past: [...endings.map(({ news }) => news), ...crashes],
    standing: standing.map(fromAttention),
    covers,
    endedAt,
  };
}

function roleOf({ holder, ticket }: Entry): string {
  return isPerson(ticket.to) ? ticket.from : (holder ?? ticket.to);
}
