import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import { type Entry, isUnfinished, threadOf } from '../../board/entry.ts';
import { EditsInTheWay } from '../../git/checkout.ts';
import { CheckoutBusy } from '../../git/repository.ts';
import { git } from '../../git/run.ts';
import type { JournalEvent } from '../../journal/event.ts';
import { currentTasks } from '../../routing/current-tasks.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import { until } from '../../support/polling.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import { quote } from '../../team/notes.ts';
import { SYSTEM } from '../../tickets/address.ts';
import { refName } from '../changes/index.ts';
import { WorkflowHistory } from '../workflows/index.ts';
import { type Checkout, named, openCheckout } from './checkout.ts';
import { endRun } from './ending.ts';
import type { ItemVerdict } from './events.ts';
import { gather, tellOfCommitted } from './gather.ts';
import { type Attempt, BacklogHistory, type BacklogRun } from './history.ts';
import { commitOf, landItem, type Marks } from './land.ts';
import { PROGRESS_FILE } from './list/file.ts';
import type { List } from './list/list.ts';
import { withPass } from './list/marks.ts';
import { withEntry } from './list/progress.ts';
import { publishItem } from './pull-requests.ts';
import { DoesNotFit } from './recheck.ts';
import { tasksOf } from './request.ts';
import { rollBack, uncommit } from './roll-back.ts';
import { reconcile, trust, trustedList, writeList } from './trusted-list.ts';
import { dropBranches, noteLanding } from './worktrees.ts';

const FAILED = 'refs/agentteam/failed';
/** A prompt that is being typed would reach the role's next conversation. */
const DELIVERY_WAIT_MS = 10_000;

/** An item that has its verdict, with all that closing it needs. */
interface Closing {
  team: LiveTeam;
  run: BacklogRun;
  attempt: Attempt;
  checkout: Checkout;
}

/** Where an item that passed has gone. */
interface Landed {
  commit?: string;
  url?: string;
}

/** Commits an item or rolls it back. Each stage is journaled first and safe to repeat, so a restart finishes it once. */
export async function closeItem(
  team: LiveTeam,
  run: BacklogRun,
  attempt: Attempt,
  verdict: ItemVerdict,
): Promise<void> {
  const { board } = team.store.getState();
  const request = board.get(verdict.ticket);
  const tasks = tasksOf(attempt, board);
  if (!attempt.gathered) {
    // Git may bring a deleted task back, in the middle of another item.
    const deleted = tasks.filter((id) => !board.has(id));
    if (verdict.outcome !== 'passed' && deleted.length > 0)
      team.record({ type: 'cancelled', tickets: deleted, by: SYSTEM });
    if (request) await callOff(team, request, verdict);
  }
  const checkout = await openCheckout(team.store.getState().project, run);
  const closing = { team, run, attempt, checkout };
  if (!attempt.gathered) await team.withGitLock(() => recordGathered(closing, tasks));
  const finish = attempt.pr || run.pr ? publish : accept;
  const { commit, url } = attempt.verdict?.outcome === 'passed' ? await finish(closing, verdict) : {};
  // The other items in hand go by our copy of the list.
  if (attempt.verdict?.outcome === 'passed' && !url)
    trust(team.store.getState().project, withPass(listWithEdits(closing, true), attempt.key));
  await team.withGitLock(async () => {
    const { outcome, overtaken, unpublished } = attempt.verdict ?? verdict;
    const offered = url !== undefined || unpublished;
    const { ref, left = [] } = outcome === 'passed' ? {} : await reject(closing, attempt.verdict ?? verdict);
    const work = attempt.gathered?.work ?? checkout.head;
    if (commit) await noteLanding(team, checkout, verdict.ticket, commit);
    if (!offered) await dropBranches(team, checkout, tasks, work);
    const final = outcome !== 'failed' || (!overtaken && attempt.number >= run.attempts);
    // The next item must not be built on what is left of this one.
    if (left.length > 0) {
      const text = `Item ${attempt.id} was not rolled back in ${named(checkout, left)}, where your edits and its own cannot be told apart. Put those files right, and commit or stash them.`;
      endRun(team, run, { cause: 'fault', text });
    }
    const { mark, id, title } = attempt;
    team.record({ type: 'item-closed', mark, id, title, outcome, final, commit, ref, offered, url });
  });
}

/** The checkout is changed only once the event that calls for it is on disk. */
export function recordFirst(team: LiveTeam, event: JournalEvent): void {
  if (!team.recordFirst(event)) throw new UserError('The journal cannot be written.');
  team.wake();
}

/** Ends what is left of an item's workflow. A new conversation stops a role without answering its dialog. */
async function callOff(team: LiveTeam, request: Entry, { reason = '' }: ItemVerdict): Promise<void> {
  const { board, history } = team.store.getState();
  const tasks = threadOf(board, request).filter((task) => task.id !== request.id);
  const open = tasks.filter((task) => isUnfinished(task) || task.state === 'blocked');
  if (request.state !== 'cancelled' && !history.of(WorkflowHistory).finished.has(request.id))
    team.record({ type: 'finished', run: request.id, passed: false, text: `It was parked. ${reason}` });
  if (open.length > 0) team.record({ type: 'cancelled', tickets: open.map(({ id }) => id), by: SYSTEM });
  team.refresh();
  await until(() => ![...team.runners.values()].some(({ delivering }) => delivering), DELIVERY_WAIT_MS);
  const calledOff = threadOf(team.refresh().board, request).filter(({ state }) => state === 'cancelled');
  // A role that has gone on to other work is left at it.
  const tasksInHand = currentTasks(team.store.getState());
  const runners = [...team.runners.values()].filter(
    ({ role, view }) =>
      !view.collects &&
      !tasksInHand.has(role.id) &&
      calledOff.some(({ holder }) => holder === role.id) &&
      !isAtRest(view),
  );
  await Promise.all(runners.map(({ role }) => team.restart(role.id, { fresh: true })));
}

function isAtRest({ state, draft }: { state: string; draft: boolean }): boolean {
  return (state === 'idle' && !draft) || state === 'stopped';
}

async function recordGathered(closing: Closing, tasks: string[]): Promise<void> {
  const { team, attempt, checkout } = closing;
  const { personsList, ...gathered } = await gather(team, checkout, attempt, tasks);
  const list = listWithEdits(closing, personsList);
  // From here on, whatever else is in the file is the person's.
  writeList(team.store.getState().project, list.name, list.text);
  recordFirst(team, { type: 'item-gathered', mark: attempt.mark, ...gathered });
}

/** Marks and commits. If a hook, a check or the person's own work stands against that, the item has not passed after all. */
async function accept(closing: Closing, verdict: ItemVerdict): Promise<Landed> {
  const { team, run, attempt, checkout } = closing;
  const { project } = team.store.getState();
  const marked = (): string => withPass(listWithEdits(closing, true), attempt.key);
  const write = (): void => {
    writeList(project, run.file, marked());
    writeFileSync(join(project.root, PROGRESS_FILE), progressWith(closing, verdict));
  };
  const existing = await commitOf(checkout, attempt, verdict.ticket);
  if (existing) {
    write();
    return { commit: existing };
  }
  try {
    // An older release put work from worktrees into the checkout before it committed.
    const placed = project.config.isolation === 'worktree' && attempt.gathered?.change;
    if (placed) await rollBack(checkout, attempt, placed);
    const contents: Marks['contents'] = new Map([[checkout.progress, progressWith(closing, verdict)]]);
    if (checkout.ownFiles.includes(checkout.list)) contents.set(checkout.list, marked());
    return { commit: (await landItem(team, checkout, attempt, verdict.ticket, { contents, write })) ?? undefined };
  } catch (error) {
    if (error instanceof CheckoutBusy) throw error;
    // What went wrong may not hold on the branch as it is now, and the commit may even be there.
    if ((await openCheckout(project, run)).head !== checkout.head) throw new CheckoutBusy(`${run.branch} has moved.`);
    const overtaken = (attempt.behind && error instanceof DoesNotFit) || undefined;
    const clashes = error instanceof EditsInTheWay || (error instanceof DoesNotFit && error.conflicts);
    const outcome = clashes && !overtaken ? 'parked' : 'failed';
    const reason = `It could not be committed. ${messageOf(error).slice(-1500)}`;
    recordFirst(team, { ...verdict, type: 'item-judged', mark: attempt.mark, outcome, reason, overtaken });
    return {};
  }
}

/** Opens an item's pull request. One that changed nothing is marked instead. If the push fails, its branch stays. */
async function publish(closing: Closing, verdict: ItemVerdict): Promise<Landed> {
  const { team, run, attempt, checkout } = closing;
  const { project } = team.store.getState();
  try {
    const url = (await publishItem(team, checkout, verdict.ticket)) ?? undefined;
    if (!url) writeList(project, run.file, withPass(listWithEdits(closing, true), attempt.key));
    writeFileSync(join(project.root, PROGRESS_FILE), progressWith(closing, verdict, { url }));
    return { url };
  } catch (error) {
    const reason = `It passed, and \`agentteam pr ${verdict.ticket}\` tries again to publish it. ${messageOf(error).slice(0, 1500)}`;
    recordFirst(team, {
      ...verdict,
      type: 'item-judged',
      mark: attempt.mark,
      outcome: 'parked',
      reason,
      unpublished: true,
    });
    return {};
  }
}

/** Keeps the work on a ref, and only then takes it out of the checkout. `left` are the files where it cannot. */
async function reject(closing: Closing, verdict: ItemVerdict): Promise<{ ref?: string; left?: string[] }> {
  const { team, run, attempt, checkout } = closing;
  const { project } = team.store.getState();
  const { work, change, tangled = [] } = attempt.gathered ?? {};
  const name = `${attempt.id.replace(/^#/, '').slice(0, 60)}-${/\d+-\d+/.exec(verdict.ticket)?.[0] ?? attempt.mark}`;
  const ref = work && `${FAILED}/${refName(checkout.repository, name)}`;
  if (ref && work) await git(checkout.repository, ['update-ref', ref, work]);
  writeList(project, run.file, listWithEdits(closing, true).text);
  writeFileSync(join(project.root, PROGRESS_FILE), progressWith(closing, verdict, { ref }));
  const { conflicts = [], committed = [] } = change ? await rollBack(checkout, attempt, change) : {};
  tellOfCommitted(team, checkout, attempt, committed);
  if (change && project.config.isolation === 'shared') await uncommit(checkout, attempt, change);
  return { ref, left: [...tangled, ...conflicts] };
}

/** The list as it counts, after a look at the file. The person hears of any edit that does not. */
function listWithEdits({ team, run, attempt }: Closing, keepEdits: boolean): List {
  const { project, history } = team.store.getState();
  const trusted = (): List => trustedList(project, history.of(BacklogHistory), run.file);
  const ourMark = attempt.gathered && withPass(trusted(), attempt.key);
  const lost = reconcile(project, trusted(), { keepEdits, mark: attempt.mark, ourMark });
  if (lost) team.tell({ key: `list:${attempt.mark}`, text: lost, ticket: attempt.verdict?.ticket });
  return trusted();
}

function progressWith(
  { team, attempt }: Closing,
  verdict: ItemVerdict,
  { ref, url }: { ref?: string; url?: string } = {},
): Buffer {
  const { ticket, outcome, reason, handover, overtaken } = verdict;
  const lines = [
    `Outcome: ${overtaken ? 'to be built again' : outcome}${attempt.number > 1 ? `, at try ${attempt.number}` : ''}`,
    reason && `Why:\n${quote(reason)}`,
    url && `Its changes wait to be merged: ${url}`,
    ref && `Its changes were rolled back, and are kept on ${ref}`,
    handover && !reason?.includes(handover) && `Handover:\n${quote(handover)}`,
  ];
  const path = join(team.store.getState().project.root, PROGRESS_FILE);
  return withEntry(path, `${attempt.title} (${attempt.id}), ${ticket}`, lines.filter(Boolean).join('\n\n'));
}
