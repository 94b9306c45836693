import * as z from 'zod';
import { connect } from '../../../api/client.ts';
import { type Entry, isUnfinished, threadOf } from '../../../board/entry.ts';
import { requireTicket } from '../../../board/lookup.ts';
import { changeOf, isRun, tasksWithin } from '../../../board/system.ts';
import { tipOf } from '../../../git/branches.ts';
import { commitsBeyond, isAncestor } from '../../../git/commits.ts';
import { fileCount, fileLines } from '../../../git/file-lines.ts';
import type { ProjectState } from '../../../routing/plan-input.ts';
import { UsageError, UserError } from '../../../support/errors.ts';
import { defineCommand, type FilesCall, type ServerCall } from '../../../team/command.ts';
import { ticketArgument } from '../../../team/command-arguments.ts';
import { writeSystemTicket } from '../../../team/notes.ts';
import { isSystem } from '../../../tickets/address.ts';
import { hasUnmergedWork } from '../change.ts';
import { baseTip, isFromDo, isIsolated, recordOf } from '../change-branch.ts';
import type { ChangeRecord } from '../change-history.ts';
import { BaseMismatch, oneAtATime } from '../hand-off.ts';
import { type MergeReport, mergeBranchOf } from '../merge.ts';
import { mergeChange } from '../merge-change.ts';
import { observed } from '../observe.ts';
import { repositoryOf, threadBranch } from '../project.ts';
import { updateNote } from '../update.ts';
import { hasMovedFrom, headOption } from './head-option.ts';
import { withHandoff } from './with-handoff.ts';
import { withShell } from './with-shell.ts';

const input = z.object({
  ticket: ticketArgument,
  squash: z.boolean().default(false).describe('land a change as one commit'),
  message: z
    .string()
    .trim()
    .min(1, 'it must not be empty')
    .optional()
    .describe('the message of the squashed or merge commit'),
  accept: z.boolean().default(false).describe('take a change as it is, though it is not ready or fails its check'),
  head: headOption,
});

export const merge = defineCommand({
  name: 'merge',
  summary: "Merge a change, or a thread's branch, if the result passes its checks",
  where: 'files',
  personOnly: true,
  input,
  positional: ['ticket'],
  short: { message: 'm' },
  async run(options, call) {
    const state = await observed(call);
    const { board, history } = state;
    const entry = requireTicket(board, options.ticket);
    const request = changeOf(entry) ?? (await onlyChangeIn(entry, state));
    const record = request && recordOf(history, request);
    const isChange = request && record && !record.adopted;
    if (!isChange && (options.squash || options.message))
      throw new UsageError(
        `--squash and --message are for a change with a branch, and ${entry.ticket.seq} is no part of one.`,
      );
    if (hasMovedFrom(options.head, record))
      throw new UserError(`Nothing was merged: ${entry.ticket.seq} has changed since you read it.`);
    const merged = isChange
      ? await land(request, record, state, options, call)
      : await mergeThread(board.get(entry.thread) ?? entry, record?.branch, state, options, call);
    if (merged) {
      if ('team' in call) await observed(call);
      const tasks = isChange ? tasksWithin(request) : threadOf(board, entry);
      // A step that waits for its role counts too, since the change has landed without it.
      const unfinished = tasks.filter(
        (task) => (task.holder || (isChange && !isSystem(task.ticket.to))) && isUnfinished(task),
      );
      return { ...merged, unfinished: unfinished.map(({ id }) => id) };
    }
    if (request && record?.merged) throw new UserError(await mergedAlready(request, record, state));
    if (isChange && record.start)
      throw new UserError(`Nothing was merged: the branch ${record.branch} has been deleted.`);
    throw new UserError(
      isIsolated(entry, state)
        ? `The thread of ${entry.ticket.seq} has no branch: it has not begun, or is merged already.`
        : 'There is no branch to merge: with `isolation: shared` the changes are in your checkout, for you to commit.',
    );
  },
  print: ({ branch, into, files, checked, unfinished }) =>
    [
      files.length > 0
        ? `Merged ${fileCount(files)} from ${branch} into ${into}:`
        : `${branch} has nothing that ${into} lacks.`,
      ...fileLines(files),
      ...(checked.length > 0 ? [`The result passed ${checked.join(' and ')}.`] : []),
      ...unfinished.map((id) => `${id} is unfinished, and its work is not included.`),
    ].join('\n'),
});

/** The person may have taken the merge back, and its branch is gone by then. */
async function mergedAlready({ ticket }: Entry, record: ChangeRecord, { project }: ProjectState): Promise<string> {
  const { commit = '', from } = record.merged ?? {};
  const [repository, name] = [await repositoryOf(project), commit.slice(0, 12)];
  const isLacking =
    from && !(await isAncestor(repository, commit, await baseTip(repository, record)).catch(() => true));
  const advice = ` ${record.base} no longer has that commit. If its work is gone too, \`git merge ${name}\` brings it back.`;
  return `${ticket.seq} is merged already, as ${name}.${isLacking ? advice : ''}`;
}

async function mergeThread(
  first: Entry,
  named: string | undefined,
  state: ProjectState,
  { accept }: z.output<typeof input>,
  call: FilesCall | ServerCall,
): Promise<MergeReport | null> {
  return oneAtATime(await repositoryOf(state.project), {}, () =>
    withShell(call, (run) => mergeBranchOf({ state, first, named, run: accept ? undefined : run })),
  );
}

/** A task that only had a change built stands for that change. */
async function onlyChangeIn(entry: Entry, state: ProjectState): Promise<Entry | null> {
  const changes = threadOf(state.board, entry).filter((it) => isRun(it) && hasUnmergedWork(it, state));
  if (changes.length === 0) return null;
  const repository = await repositoryOf(state.project);
  const tip = await tipOf(repository, threadBranch(repository, entry.thread));
  if (
    tip &&
    changeOf(state.board.get(entry.thread) ?? entry) === null &&
    (await commitsBeyond(repository, 'HEAD', tip)).length > 0
  )
    return null;
  if (changes.length === 1) return changes[0] ?? null;
  const names = changes.map(({ ticket }) => ticket.seq).join(', ');
  throw new UserError(
    `Nothing was merged: the thread of ${entry.ticket.seq} has several changes. Name one of ${names}.`,
  );
}

async function land(
  request: Entry,
  record: ChangeRecord,
  state: ProjectState,
  { squash, message, accept }: z.output<typeof input>,
  call: FilesCall | ServerCall,
): Promise<MergeReport | null> {
  const { seq } = request.ticket;
  if (record.merged && !record.head) return null;
  const wish = { command: 'merge' as const, accept, mustBeBuilt: isFromDo(request) };
  try {
    return await withHandoff(call, { state, request, record }, wish, (handoff) =>
      mergeChange({ ...handoff, squash, message }),
    );
  } catch (error) {
    if (!(error instanceof BaseMismatch)) throw error;
    if (!isFromDo(request) || accept || request.ticket.archived) {
      const byHand =
        error.conflicts.length > 0
          ? `Resolve it with \`git merge ${record.branch}\``
          : `Take it as it is with --accept`;
      throw new UserError(
        `${error.message}\n${byHand}, or have its builder see to it with \`agentteam revise ${seq} --update\`.`,
      );
    }
    const { conflicts, results } = error;
    writeSystemTicket(state.project, updateNote(request, state, { conflicts, results }));
    const client = 'team' in call ? null : await connect(state.project.root);
    client?.close();
    const when =
      client || 'team' in call ? 'has gone back to its builder' : 'goes back to its builder at `agentteam up`';
    throw new UserError(`${error.message}\n${seq} ${when}. Merge it when it is ready again.`);
  }
}
