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
import { ADMIN, isPerson } from '../../tickets/address.ts';
import { GitHistory } from '../changes/index.ts';
import { copyOf, openCheckout } from './checkout.ts';
import { closeItem, recordFirst } from './close.ts';
import { endRun, enough, overspent } from './ending.ts';
import type { ItemVerdict } from './events.ts';
import { GitWait } from './git-wait.ts';
import { type Attempt, BacklogHistory, type BacklogRun } from './history.ts';
import { PROGRESS_FILE } from './list/file.ts';
import type { Item, List } from './list/list.ts';
import { nextItem } from './list/order.ts';
import { type Obstacle, obstaclesTo } from './obstacles.ts';
import { requestOf, requestTicket } from './request.ts';
import { setUp } from './start.ts';
import { trust, trustedList } from './trusted-list.ts';
import { handoverOf, verdictOn } from './verdict.ts';

/** Between two steps, or as a role starts, an item looks stuck for a moment. */
const SETTLING_MS = 2000;

/** Since when each obstacle has been seen. A new server, or a new run, begins to count again. */
type ObstacleTimes = Map<string, number>;

/** Takes the run that is on one move further. A fault ends it, and leaves its item for the next run. */
export function workThroughBacklog(): Duty {
  const obstacleTimes: ObstacleTimes = new Map();
  const gitWait = new GitWait();
  return (team, state) => {
    const { active: run, attempt } = state.history.of(BacklogHistory);
    if (!run) gitWait.end(team);
    if (!run) return obstacleTimes.clear();
    const fail = (error: unknown): void => endRun(team, run, { cause: 'fault', text: messageOf(error) });
    const slowly = (work: () => Promise<void>): void =>
      team.inBackground('backlog', () => gitWait.attempt(team, work).catch(fail));
    try {
      const verdict = attempt?.verdict;
      if (!run.ready) slowly(() => setUp(team));
      else if (attempt && verdict) slowly(() => closeItem(team, run, attempt, verdict));
      else if (attempt) follow(team, state, run, attempt, obstacleTimes);
      else moveOn(team, state, run, slowly);
    } catch (error) {
      fail(error);
    }
  };
}

/** People stop a run in order to edit. What changes then, while the item's roles are at rest, is not the item's. */
export const suspendStoppedItem: Duty = (team, { board, history }) => {
  const { active, attempt } = history.of(BacklogHistory);
  const thread = (!active?.ready && attempt && requestOf(attempt, board)?.thread) || null;
  if (thread !== history.of(GitHistory).suspended) team.record({ type: 'suspended', thread });
};

/** The person need not open the outcome of an item that passed, or that gets another try. */
export const readPasses: Duty = (team, { board, history }) => {
  const tickets = [...board.values()]
    .flatMap(({ id, replies }) => (history.of(BacklogHistory).needsNoReading.has(id) ? replies : []))
    .filter((reply) => reply.verdict !== 'question' && isPerson(reply.ticket.to) && !hasReceived(history, reply, ADMIN))
    .map(({ id, ticket }) => ({ id, digest: ticket.digest }));
  if (tickets.length > 0) team.record({ type: 'delivered', role: ADMIN, tickets, receipt: 'read' });
};

function moveOn(team: LiveTeam, state: TeamState, run: BacklogRun, slowly: (work: () => Promise<void>) => void): void {
  const { project, history, now } = state;
  const backlog = history.of(BacklogHistory);
  const list = trustedList(project, backlog, run.file);
  const item = nextItem(list.items, (key) => backlog.isGivenUp(key));
  const ending = item && (enough(run) ?? overspent(run, state));
  const restUntil = backlog.failedAt + project.config.limits.failure_pause;
  const passing = list.items.filter(({ done }) => done).length;
  const wanted = list.items.filter(({ skipped }) => !skipped).length;
  if (!item) endRun(team, run, { cause: 'finished', text: `${passing} of ${plural(wanted, 'item')} pass.` });
  else if (ending) endRun(team, run, ending);
  else if (now < restUntil) team.wake(restUntil);
  else slowly(() => team.withGitLock(() => begin(team, run, list, item)));
}

async function begin(team: LiveTeam, run: BacklogRun, list: List, { key, id, title }: Item): Promise<void> {
  const { project } = team.store.getState();
  const { repository, head } = await openCheckout(project, run);
  const from = await checkpoint(repository, `Before item ${id}`);
  if (run.ending) return;
  const progress = join(project.root, PROGRESS_FILE);
  if (!existsSync(progress)) writeFileSync(progress, '# Progress\n');
  writeFileSync(copyOf(project, PROGRESS_FILE).path, readFileSync(progress));
  trust(project, list.text);
  recordFirst(team, { type: 'item-started', mark: `item-${randomUUID().slice(0, 8)}`, key, id, title, head, from });
}

function follow(
  team: LiveTeam,
  state: TeamState,
  run: BacklogRun,
  attempt: Attempt,
  obstacleTimes: ObstacleTimes,
): void {
  const { project, history, board } = state;
  const request = requestOf(attempt, board);
  const item = trustedList(project, history.of(BacklogHistory), run.file).items.find(({ key }) => key === attempt.key);
  if (item?.skipped) {
    const reason = `It was marked ${item.skipped}.`;
    recordFirst(team, { type: 'item-judged', ticket: request?.id ?? attempt.mark, outcome: 'parked', reason });
    return;
  }
  if (item && !request)
    team.postOnce(attempt.mark, () =>
      requestTicket(project, run, item, history.of(BacklogHistory).results.get(item.key)),
    );
  const verdict = (request && verdictOn(request, state)) ?? parked(team, state, attempt, request, obstacleTimes);
  const ending = overspent(run, state);
  if (verdict) recordFirst(team, { type: 'item-judged', ...verdict });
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
  const obstacles = obstaclesTo(request, state);
  const seen = new Map(obstacles.map(({ key }) => [key, obstacleTimes.get(key) ?? state.now]));
  obstacleTimes.clear();
  for (const [key, since] of seen) obstacleTimes.set(key, since);
  const due = ({ key, atLeast = 0 }: Obstacle): number =>
    (seen.get(key) ?? state.now) + Math.max(patience, atLeast, SETTLING_MS);
  const lasting = obstacles.find((obstacle) => due(obstacle) <= state.now);
  for (const obstacle of obstacles) team.wake(due(obstacle));
  if (!lasting) return null;
  const handover = request && handoverOf(request, state);
  return { ticket: request?.id ?? attempt.mark, outcome: 'parked', reason: lasting.text, handover };
}
