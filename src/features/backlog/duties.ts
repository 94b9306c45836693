import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import type { Entry } from '../../board/entry.ts';
import { hasReceived } from '../../board/unread.ts';
import { checkpoint } from '../../git/checkpoint.ts';
import type { TeamState } from '../../routing/plan-input.ts';
import { messageOf } from '../../support/errors.ts';
import { plural } from '../../support/text.ts';
import type { Duty, LiveTeam } from '../../team/live-team.ts';
import { recordAsRead } from '../../team/read-receipt.ts';
import { ADMIN, isPerson } from '../../tickets/address.ts';
import { GitHistory } from '../changes/index.ts';
import { copyOf, openCheckout } from './checkout.ts';
import { closeItem, recordFirst } from './close.ts';
import { endRun, overspent, reasonToBeginNoMore } from './ending.ts';
import type { ItemVerdict } from './events.ts';
import { GitWait } from './git-wait.ts';
import { type Attempt, BacklogHistory, type BacklogRun } from './history.ts';
import { PROGRESS_FILE } from './list/file.ts';
import type { Item, List } from './list/list.ts';
import { nextItem } from './list/order.ts';
import { type Obstacle, obstaclesTo } from './obstacles.ts';
import { changeBelow, markMerged, publishedAs } from './pull-requests.ts';
import { requestOf, requestTicket, tasksOf } from './request.ts';
import { setUp } from './start.ts';
import { trust, trustedList } from './trusted-list.ts';
import { handoverOf, verdictOn } from './verdict.ts';

/** Between two steps, or as a role starts, an item looks stuck for a moment. */
const SETTLING_MS = 2000;

/** Since when each obstacle to each attempt has been seen. A new server, or a new run, begins to count again. */
type ObstacleTimes = Map<string, Map<string, number>>;

/** Advances the current run by one step. A fault ends it, and leaves its item for the next run. */
export function workThroughBacklog(): Duty {
  const obstacleTimes: ObstacleTimes = new Map();
  const gitWait = new GitWait();
  return (team, state) => {
    const { active: run, attempts } = state.history.of(BacklogHistory);
    if (!run) gitWait.end(team);
    if (!run) return obstacleTimes.clear();
    const fail = (error: unknown): void => endRun(team, run, { cause: 'fault', text: messageOf(error) });
    const slowly = (work: () => Promise<void>): void =>
      team.inBackground('backlog', () => gitWait.attempt(team, work).catch(fail));
    try {
      if (!run.ready) return slowly(() => markMerged(team, run).then(() => setUp(team)));
      for (const attempt of attempts.filter(({ verdict }) => !verdict))
        follow(team, state, run, attempt, obstacleTimes);
      // One slow job runs at a time, so items land one by one, and the next begins on what has landed.
      const judged = attempts.find(({ verdict }) => verdict);
      const verdict = judged?.verdict;
      if (run.ending) return;
      if (judged && verdict) slowly(() => closeItem(team, run, judged, verdict));
      else if (attempts.length < (run.jobs ?? 1)) moveOn(team, state, run, slowly);
    } catch (error) {
      fail(error);
    }
  };
}

/** People stop a run in order to edit. What changes then, while the item's roles are at rest, is not the item's. */
export const suspendStoppedItem: Duty = (team, { board, history }) => {
  const { active, attempts } = history.of(BacklogHistory);
  // This is about a shared checkout, which has one item at a time.
  const [attempt] = attempts;
  const thread = (!active?.ready && attempt && requestOf(attempt, board)?.thread) || null;
  if (thread !== history.of(GitHistory).suspended) team.record({ type: 'suspended', thread });
};

/** The person need not open the outcome of an item that passed, or that gets another try. */
export const readPasses: Duty = (team, { board, history }) => {
  const tickets = [...board.values()]
    .flatMap(({ id, replies }) => (history.of(BacklogHistory).needsNoReading.has(id) ? replies : []))
    .filter(
      (reply) => reply.verdict !== 'question' && isPerson(reply.ticket.to) && !hasReceived(history, reply, ADMIN),
    );
  recordAsRead(team, tickets);
};

function moveOn(team: LiveTeam, state: TeamState, run: BacklogRun, slowly: (work: () => Promise<void>) => void): void {
  const { project, history, now } = state;
  const backlog = history.of(BacklogHistory);
  const list = trustedList(project, backlog, run.file);
  const { attempts } = backlog;
  const isPublished = (key: string): boolean => publishedAs(run.file, key, state) !== null;
  const isTaken = (key: string): boolean =>
    backlog.isGivenUp(key) || attempts.some((it) => it.key === key) || isPublished(key);
  const below = (item: Item): string | null => (run.pr ? changeBelow(item, list, state) : null);
  const item = nextItem(list.items, isTaken, (it) => below(it) !== null);
  const ending = item && (reasonToBeginNoMore(run, attempts.length) ?? overspent(run, state));
  if (attempts.length > 0 && (!item || ending)) return;
  const restUntil = backlog.failedAt + project.config.limits.failure_pause;
  const passing = list.items.filter(({ done }) => done).length;
  const wanted = list.items.filter(({ skipped }) => !skipped).length;
  const published = list.items.filter(({ key, done }) => !done && isPublished(key)).length;
  const text = `${passing} of ${plural(wanted, 'item')} pass${published > 0 ? `, ${published} published` : ''}.`;
  if (!item) endRun(team, run, { cause: 'finished', text });
  else if (ending) endRun(team, run, ending);
  else if (now < restUntil) team.wake(restUntil);
  else slowly(() => team.withGitLock(() => begin(team, run, list, item, below(item) ?? undefined)));
}

async function begin(
  team: LiveTeam,
  run: BacklogRun,
  list: List,
  { key, id, title }: Item,
  after?: string,
): Promise<void> {
  const { project } = team.store.getState();
  const { repository, head } = await openCheckout(project, run);
  const from = await checkpoint(repository, `Before item ${id}`);
  if (run.ending) return;
  const progress = join(project.root, PROGRESS_FILE);
  if (!existsSync(progress)) writeFileSync(progress, '# Progress\n');
  writeFileSync(copyOf(project, PROGRESS_FILE).path, readFileSync(progress));
  trust(project, list.text);
  const mark = `item-${randomUUID().slice(0, 8)}`;
  recordFirst(team, { type: 'item-started', mark, key, id, title, head, from, pr: run.pr || undefined, after });
}

function follow(
  team: LiveTeam,
  state: TeamState,
  run: BacklogRun,
  attempt: Attempt,
  obstacleTimes: ObstacleTimes,
): void {
  const { project, history, board } = state;
  const { mark } = attempt;
  const request = requestOf(attempt, board);
  const [ticket = mark, ...steps] = tasksOf(attempt, board);
  const fresh = request ? [ticket, ...steps].filter((id) => !attempt.tasks.includes(id)) : [];
  if (fresh.length > 0) team.record({ type: 'item-tasks', mark, tasks: fresh });
  const item = trustedList(project, history.of(BacklogHistory), run.file).items.find(({ key }) => key === attempt.key);
  if (item?.skipped) {
    const reason = `It was marked ${item.skipped}.`;
    recordFirst(team, { type: 'item-judged', mark, ticket, outcome: 'parked', reason });
    return;
  }
  if (item && ticket === mark)
    team.postOnce(mark, () =>
      requestTicket(project, run, item, history.of(BacklogHistory).results.get(item.key), attempt.after),
    );
  const verdict = (request && verdictOn(request, state)) ?? parked(team, state, attempt, request, obstacleTimes);
  const ending = overspent(run, state);
  if (verdict) recordFirst(team, { type: 'item-judged', mark, ...verdict });
  else if (ending) endRun(team, run, ending);
  else if (run.ms !== undefined) team.wake(run.startedAt + run.ms);
}

function parked(
  team: LiveTeam,
  state: TeamState,
  attempt: Attempt,
  request: Entry | undefined,
  obstacleTimes: ObstacleTimes,
): ItemVerdict | null {
  const { stall, park_after: patience = stall } = state.project.config.limits;
  const others = state.history.of(BacklogHistory).attempts.filter((other) => other !== attempt);
  const obstacles = obstaclesTo(request, state, new Set(others.flatMap((other) => other.tasks.slice(0, 1))));
  const seen = new Map(obstacles.map(({ key }) => [key, obstacleTimes.get(attempt.mark)?.get(key) ?? state.now]));
  obstacleTimes.set(attempt.mark, seen);
  const due = ({ key, atLeast = 0 }: Obstacle): number =>
    (seen.get(key) ?? state.now) + Math.max(patience, atLeast, SETTLING_MS);
  const lasting = obstacles.find((obstacle) => due(obstacle) <= state.now);
  for (const obstacle of obstacles) team.wake(due(obstacle));
  if (!lasting) return null;
  const handover = request && handoverOf(request, state);
  return { ticket: attempt.tasks[0] ?? attempt.mark, outcome: 'parked', reason: lasting.text, handover };
}
