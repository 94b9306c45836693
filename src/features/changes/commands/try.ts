import { constants } from 'node:os';
import { execa } from 'execa';
import * as z from 'zod';
import type { Project } from '../../../config/project.ts';
import { checkedOutAt, moveBranch, tipOf } from '../../../git/branches.ts';
import { asPerson, commitTree, isAncestor } from '../../../git/commits.ts';
import { listed } from '../../../git/files.ts';
import { currentBranch, type Repository, resolve } from '../../../git/repository.ts';
import { git } from '../../../git/run.ts';
import { baselineOf, markBaseline, openWorktree, unsavedWork } from '../../../git/worktree.ts';
import { UserError } from '../../../support/errors.ts';
import { askYesOrNo } from '../../../support/question.ts';
import { inert } from '../../../support/text.ts';
import { withFileLock } from '../../../support/with-file-lock.ts';
import { defineCommand } from '../../../team/command.ts';
import { changeArgument } from '../../../team/command-arguments.ts';
import { requireChange } from '../../workflows/index.ts';
import { copiedInto, spareWorktreeOf, type Workplace, withSpareWorktree } from '../../worktrees/index.ts';
import { isIsolated, recordOf } from '../change-branch.ts';
import type { ChangeRecord } from '../change-history.ts';
import { observed } from '../observe.ts';
import { projectPath, refName, repositoryOf } from '../project.ts';
import { untrustedHostOf } from '../remote-code.ts';
import { editsIn, tryLock, tryName } from '../try-worktree.ts';
import { withShell } from './with-shell.ts';

export const tryCommand = defineCommand({
  name: 'try',
  summary: "Open a shell, or run one command, in a prepared worktree at a change's head",
  where: 'files',
  personOnly: true,
  shellOnly: true,
  input: z.object({
    change: changeArgument,
    command: z
      .array(z.string())
      .default([])
      .describe('the command and its arguments, after --. One word goes to a shell'),
    yes: z.boolean().default(false).describe('do not ask before running here a change that was built on a host'),
  }),
  positional: ['change', 'command'],
  async run({ change, command, yes }, call): Promise<number> {
    const { project } = call;
    const state = await observed(call);
    const request = requireChange(state.board, change);
    const { seq } = request.ticket;
    const record = recordOf(state.history, request);
    if (!isIsolated(request, state)) throw new UserError(`${seq} is built in your checkout, so try it there.`);
    if (record?.merged) throw new UserError(`${seq} is merged, so try it on ${record.base}.`);
    const head = record?.head;
    if (!record || !head || head === record.start)
      throw new UserError(
        `No work of ${seq} has passed, so its branch has nothing to try. \`agentteam diff ${seq}\` shows what there is.`,
      );
    if (command.length === 0 && !process.stdin.isTTY)
      throw new UserError(`A shell needs a terminal. Name a command instead: agentteam try ${seq} -- COMMAND`);

    const host = untrustedHostOf(request, state);
    if (host && !yes) await requireConsent(seq, host);

    const main = await repositoryOf(project);
    const inUse = (): never => {
      throw new UserError(`${seq} is being tried in another terminal. Leave that one first.`);
    };
    return withFileLock(tryLock(main, request.id), inUse, () =>
      withShell(call, async (run) => {
        const { commit, asItIs } = await takeUpLastTry(project, main, record, head);
        const setUp: typeof run = (it) => {
          say(`Running ${it.command}`);
          return run(it);
        };
        return withSpareWorktree({ project, run: setUp, name: tryName(request.id), commit, asItIs }, async (place) => {
          if (command.length === 0)
            say(`${seq} is in ${place.folder}\nWhat you commit here goes onto its branch. \`exit\` brings you back.`);
          const code = await runIn(place, command, request.id);
          await keepCommits(main, place.worktree, record);
          const edits = await namesOfEdits(main, place.worktree);
          if (edits) say(`Uncommitted edits are no part of the change. They stay in ${place.worktree.top}: ${edits}`);
          return code;
        });
      }),
    );
  },
  exitCode: (code) => code,
});

async function requireConsent(seq: string, host: string): Promise<void> {
  const risk = `${seq} was built on ${host}. Trying it runs its code, and \`setup\`, on this machine with your rights.`;
  if (!process.stdin.isTTY) throw new UserError(`${risk} Add --yes to do so.`);
  if (!(await askYesOrNo(`${risk} Go on?`, false))) throw new UserError('Nothing was run.');
}

/** Sees that nothing of the person's is lost when the worktree is used again. Returns how the next try begins. */
async function takeUpLastTry(
  project: Project,
  main: Repository,
  record: ChangeRecord,
  head: string,
): Promise<{ commit: string; asItIs: boolean }> {
  const worktree = await openWorktree(main, spareWorktreeOf(project, tryName(record.change))).catch(() => null);
  const before = worktree && (await baselineOf(worktree));
  if (!worktree || !before) return { commit: head, asItIs: false };
  await keepCommits(main, worktree, record);
  const commit = (await tipOf(main, record.branch)) ?? head;
  const edits = await namesOfEdits(main, worktree);
  if (!edits) return { commit, asItIs: false };
  const now = await git(worktree, ['rev-parse', 'HEAD']);
  if (now === commit) {
    say(`It still has uncommitted edits from the last try: ${edits}`);
    return { commit, asItIs: true };
  }
  const work = await unsavedWork(worktree, before, copiedInto(worktree));
  if (work) {
    const saved = await commitTree(await asPerson(main), work.tree, [now], 'Uncommitted edits from a try');
    const spare = await keepOnBranch(main, record, saved);
    say(`The change has moved on. The branch ${spare} keeps the edits from the last try: ${edits}`);
  }
  return { commit, asItIs: false };
}

async function runIn({ project, folder, env }: Workplace, words: string[], change: string): Promise<number> {
  const [program = process.env.SHELL || 'sh', ...args] = words;
  // Ctrl-C is for the command. We must outlive it, to keep what was committed.
  const ignore = (): void => {};
  process.on('SIGINT', ignore);
  const result = await execa(program, args, {
    shell: words.length === 1,
    cwd: folder,
    env: { ...env, PWD: folder, AGENTTEAM_PROJECT: project.root, AGENTTEAM_CHANGE: change },
    stdio: 'inherit',
    reject: false,
  });
  process.off('SIGINT', ignore);
  if (result.signal) return 128 + constants.signals[result.signal];
  if (result.exitCode === undefined) say(`agentteam: ${program} could not be run: ${result.originalMessage}`);
  return result.exitCode ?? 127;
}

async function keepCommits(main: Repository, worktree: Repository, record: ChangeRecord): Promise<void> {
  const { branch } = record;
  const [baseline, now, tip] = [await baselineOf(worktree), await resolve(worktree, 'HEAD'), await tipOf(main, branch)];
  if (!baseline || !now || now === baseline.commit) return;
  let remark = '';
  if (!(await isAncestor(main, now, tip ?? baseline.commit))) {
    if (tip && (await isAncestor(main, tip, now)) && !(await checkedOutAt(main, branch))) {
      await moveBranch(main, branch, now, tip);
      remark = `Your commits are on ${branch}, and will be checked.`;
    } else if (!(await currentBranch(worktree))) {
      const spare = await keepOnBranch(main, record, now);
      remark = `Your commits do not follow on from the head of ${branch}. The branch ${spare} keeps them.`;
    }
  }
  await markBaseline(worktree, null, now, baseline.files);
  if (remark) say(remark);
}

async function keepOnBranch(main: Repository, { change }: ChangeRecord, commit: string): Promise<string> {
  const spare = `agentteam/tried/${refName(main, change)}-${commit.slice(0, 7)}`;
  await moveBranch(main, spare, commit, await tipOf(main, spare));
  return spare;
}

/** Empty if there are none. */
async function namesOfEdits(main: Repository, worktree: Repository): Promise<string> {
  const edits = await editsIn(worktree);
  return edits.length > 0 ? listed(edits.map((path) => projectPath(main, path))) : '';
}

function say(text: string): void {
  process.stderr.write(`${inert(text)}\n`);
}
