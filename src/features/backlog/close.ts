import { join } from 'node:path';
import { type Entry, isUnfinished, threadOf } from '../../board/entry.ts';
import { git } from '../../git/run.ts';
import type { JournalEvent } from '../../journal/event.ts';
import { messageOf, UserError } from '../../support/errors.ts';
import { until } from '../../support/polling.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import { quote } from '../../team/notes.ts';
import { SYSTEM } from '../../tickets/address.ts';
import { refName } from '../changes/index.ts';
import { WorkflowHistory } from '../workflows/index.ts';
import { type Checkout, openCheckout } from './checkout.ts';
import { commitItem, place, rollBack, uncommit } from './commit.ts';
import type { ItemVerdict } from './events.ts';
import { gather } from './gather.ts';
import { type Attempt, BacklogHistory, type BacklogRun } from './history.ts';
import { PROGRESS_FILE } from './list/file.ts';
import { withPass } from './list/marks.ts';
import { noteProgress } from './list/progress.ts';
import { reconcile, trustedList, writeList } from './trusted-list.ts';
import { dropBranches } from './worktrees.ts';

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

/** Commits an item or rolls it back. Each stage is journaled first and safe to repeat, so a restart finishes it once. */
export async function closeItem(
  team: LiveTeam,
  run: BacklogRun,
  attempt: Attempt,
  verdict: ItemVerdict,
): Promise<void> {
  const request = team.store.getState().board.get(verdict.ticket);
  if (request && !attempt.gathered) await callOff(team, request, verdict);
  await team.withGitLock(async () => {
    const checkout = await openCheckout(team.store.getState().project, run);
    const closing = { team, run, attempt, checkout };
    if (!attempt.gathered) await takeStock(closing, verdict, request);
    const commit = attempt.verdict?.outcome === 'passed' ? await accept(closing, verdict) : undefined;
    const { outcome } = attempt.verdict ?? verdict;
    const ref = outcome === 'passed' ? undefined : await reject(closing, attempt.verdict ?? verdict);
    const work = attempt.gathered?.work ?? checkout.head;
    if (request) await dropBranches(team, checkout, request, work);
    const final = outcome !== 'failed' || attempt.number >= run.attempts;
    team.record({ type: 'item-closed', id: attempt.id, title: attempt.title, outcome, final, commit, ref });
  });
}

/** The checkout is changed only on the strength of what is on disk. */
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
  const runners = [...team.runners.values()].filter(
    ({ role, view }) => !view.collects && calledOff.some(({ holder }) => holder === role.id) && !isAtRest(view),
  );
  await Promise.all(runners.map(({ role }) => team.restart(role.id, { fresh: true })));
}

function isAtRest({ state, draft }: { state: string; draft: boolean }): boolean {
  return state === 'idle' && !draft;
}

async function takeStock(closing: Closing, verdict: ItemVerdict, request: Entry | undefined): Promise<void> {
  const { team, run, attempt, checkout } = closing;
  const { project, history } = team.store.getState();
  const { clash, ...gathered } = await gather(team, checkout, attempt, request);
  // Agents in worktrees have their own copy, so there the list's edits are the person's.
  const keepEdits = project.config.isolation === 'worktree';
  const lost = reconcile(project, trustedList(project, history.of(BacklogHistory), run.file), {
    keepEdits,
    mark: attempt.mark,
  });
  if (lost) team.tell({ key: `list:${attempt.mark}`, text: lost, ticket: request?.id });
  if (clash) recordFirst(team, { ...verdict, type: 'item-judged', outcome: 'parked', reason: clash });
  recordFirst(team, { type: 'item-gathered', ...gathered });
}

/** Marks and commits. If git refuses, as a hook may, the item has failed after all. */
async function accept(closing: Closing, verdict: ItemVerdict): Promise<string | undefined> {
  const { team, run, attempt, checkout } = closing;
  const { project, history } = team.store.getState();
  const change = attempt.gathered?.change;
  writeList(project, run.file, withPass(trustedList(project, history.of(BacklogHistory), run.file), attempt.key));
  note(closing, verdict);
  try {
    if (change && project.config.isolation === 'worktree') await place(checkout, change);
    return (await commitItem(checkout, attempt, verdict.ticket)) ?? undefined;
  } catch (error) {
    // With its commit made, only tidying up went wrong, and the next run does that.
    if ((await openCheckout(project, run)).head !== checkout.head) throw error;
    const reason = `It could not be committed. ${messageOf(error).slice(-1500)}`;
    recordFirst(team, { ...verdict, type: 'item-judged', outcome: 'failed', reason });
    return undefined;
  }
}

/** Keeps the work on a ref, and only then takes it out of the checkout. */
async function reject(closing: Closing, verdict: ItemVerdict): Promise<string | undefined> {
  const { team, run, attempt, checkout } = closing;
  const { project, history } = team.store.getState();
  const { work, change } = attempt.gathered ?? {};
  const name = `${attempt.id.replace(/^#/, '').slice(0, 60)}-${/\d+-\d+/.exec(verdict.ticket)?.[0] ?? attempt.mark}`;
  const ref = work && `${FAILED}/${refName(checkout.repository, name)}`;
  if (ref && work) await git(checkout.repository, ['update-ref', ref, work]);
  writeList(project, run.file, trustedList(project, history.of(BacklogHistory), run.file).text);
  note(closing, verdict, ref);
  if (change) await rollBack(checkout, attempt, change);
  if (change && project.config.isolation === 'shared') await uncommit(checkout, attempt, change);
  return ref;
}

function note({ team, attempt }: Closing, { ticket, outcome, reason, handover }: ItemVerdict, ref?: string): void {
  const lines = [
    `Outcome: ${outcome}${attempt.number > 1 ? `, at try ${attempt.number}` : ''}`,
    reason && `Why:\n${quote(reason)}`,
    ref && `Its changes were rolled back, and are kept on ${ref}`,
    handover && !reason?.includes(handover) && `Handover:\n${quote(handover)}`,
  ];
  const path = join(team.store.getState().project.root, PROGRESS_FILE);
  noteProgress(path, `${attempt.title} (${attempt.id}), ${ticket}`, lines.filter(Boolean).join('\n\n'));
}
