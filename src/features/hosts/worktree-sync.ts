// A role on a host has two worktrees. It works in the one there. The one here has only the files that git tracks, and
// nothing is ever run in it. Branches, diffs and commits use that one, so none of them waits for a link.
import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { worktreeOf } from '../../config/schema/git.ts';
import { moveBranch, tipOf } from '../../git/branches.ts';
import { snapshot } from '../../git/checkpoint.ts';
import { asOurselves, commitTree, isAncestor } from '../../git/commits.ts';
import { writeChanges } from '../../git/files.ts';
import { type Repository, resolve } from '../../git/repository.ts';
import { fields, git } from '../../git/run.ts';
import { changedFiles, type FileChange, isSubmodule, overlay, replay } from '../../git/trees.ts';
import { baselineOf, openWorktree } from '../../git/worktree.ts';
import { UserError } from '../../support/errors.ts';
import { Queues } from '../../support/queues.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import { repositoryOf } from '../../team/repository.ts';
import * as contract from './contract.ts';
import { commitId, fetchCommit, sendCommits } from './transfer.ts';
import type { WorkerLink } from './worker-link.ts';

/** An update is refused if the role has written since the capture before it. */
const UPDATE_TRIES = 5;

const captureSchema = z
  .object({
    /** The role's files. Each capture is a child of the one before, or of the last commit that we sent. */
    commit: commitId,
    /** The branch that they were written for, and the commit that its git showed when we last set that. */
    branch: z.string().nullable(),
    head: z.string().nullable(),
  })
  .nullable();

type Capture = z.output<typeof captureSchema>;

/** Keeps the two worktrees of each of a host's roles alike. */
export class WorktreeSync {
  readonly #link: WorkerLink;
  readonly #team: Pick<LiveTeam, 'withGitLock' | 'tell'>;
  readonly #queues = new Queues();

  constructor(link: WorkerLink, team: Pick<LiveTeam, 'withGitLock' | 'tell'>) {
    this.#link = link;
    this.#team = team;
  }

  /** Brings here what a role has written. */
  async fetch(role: string): Promise<void> {
    await this.#queues.run(role, 1, async () => this.#fetch(role, await this.#worktreeOf(role)));
  }

  /** The same, and then gives the host what has changed here, such as another branch or a colleague's work. */
  push(role: string): Promise<void> {
    return this.#queues.run(role, 1, async () => {
      const worktree = await this.#worktreeOf(role);
      for (let tries = 0; tries < UPDATE_TRIES; tries++)
        if (await this.#update(role, worktree, await this.#fetch(role, worktree))) return;
      throw new UserError(`Its files on ${this.#link.name} keep changing. Something there is still writing them.`);
    });
  }

  async #worktreeOf(role: string): Promise<Repository> {
    const project = this.#link.project();
    return openWorktree(await repositoryOf(project), worktreeOf(project.root, role));
  }

  /** `taken` is the last commit of the host's whose work is here. `sent` is one of ours that may or may not have arrived. */
  #refs({ top }: Repository): { taken: string; sent: string } {
    const folder = `refs/agentteam/hosts/${this.#link.name}/${createHash('sha256').update(top).digest('hex').slice(0, 16)}`;
    return { taken: `${folder}/taken`, sent: `${folder}/sent` };
  }

  async #markTaken(worktree: Repository, commit: string): Promise<void> {
    const { taken, sent } = this.#refs(worktree);
    await git(worktree, ['update-ref', '--stdin'], { input: `update ${taken} ${commit}\ndelete ${sent}\n` });
  }

  async #fetch(role: string, worktree: Repository): Promise<Capture> {
    const capture = captureSchema.parse(await this.#link.request(contract.capture, { role }));
    const refs = this.#refs(worktree);
    const [sent, taken] = await Promise.all([resolve(worktree, refs.sent), resolve(worktree, refs.taken)]);
    if (!capture || capture.commit === taken) return capture;
    const known = [sent, taken].filter((commit) => commit !== null);
    await fetchCommit(this.#link, worktree, capture.commit, known);
    let from: string | undefined;
    for (const commit of known) if (!from && (await isAncestor(worktree, commit, capture.commit))) from = commit;
    await this.#team.withGitLock(async () => {
      if (from !== capture.commit && !(from && (await applyWork(worktree, from, capture))))
        await this.#keepAside(role, worktree, capture.commit, from);
      await this.#markTaken(worktree, capture.commit);
    });
    return capture;
  }

  /** Work for a branch that the role has been taken off, as by `reassign` while its host was out of reach. */
  async #keepAside(role: string, worktree: Repository, commit: string, from: string | undefined): Promise<void> {
    const base = from ?? 'HEAD';
    const files = await changedFiles(worktree, { from: base, to: commit });
    const branch = `agentteam/tasks/${role}-${commit.slice(0, 10)}`;
    if (files.length === 0 || (await tipOf(worktree, branch))) return;
    const message = `Late work of ${role} on ${this.#link.name}`;
    const kept = await commitTree(asOurselves(worktree), await overlay(worktree, base, files), [base], message);
    await moveBranch(worktree, branch, kept, null);
    const text = `${role} has work on ${this.#link.name} for a task that it no longer has. The branch ${branch} keeps it.`;
    this.#team.tell({ key: `late-work:${branch}`, text, role });
  }

  /** False means that the role has written more. */
  async #update(role: string, worktree: Repository, capture: Capture): Promise<boolean> {
    const { baseline, files } = await this.#team.withGitLock(async () => ({
      baseline: await baselineOf(worktree),
      files: await snapshot(worktree),
    }));
    const { branch = null, commit: head = await git(worktree, ['rev-parse', 'HEAD']) } = baseline ?? {};
    const theirs = capture ? await changedFiles(worktree, { from: files, to: capture.commit }) : [];
    const spared = await ignoredAmong(worktree, theirs);
    if (capture?.branch === branch && capture.head === head && theirs.length === spared.length) return true;

    const commit = (tree: string): Promise<string> =>
      commitTree(asOurselves(worktree), tree, [head], `The files of ${role}`);
    const to = await commit(files);
    const from = capture && (await commit(await overlay(worktree, capture.commit, spared, 'from')));
    await git(worktree, ['update-ref', this.#refs(worktree).sent, to]);
    await sendCommits(this.#link, worktree, role, from ? [to, from] : [to]);
    const update = { role, captured: capture?.commit ?? null, from, to, branch, head };
    if ((await this.#link.request(contract.update, update)) !== true) return false;
    await this.#markTaken(worktree, to);
    return true;
  }
}

/** Makes the changes from one capture to another in the worktree here. False if they are for another branch. */
async function applyWork(worktree: Repository, from: string, capture: NonNullable<Capture>): Promise<boolean> {
  const [baseline, now] = await Promise.all([baselineOf(worktree), snapshot(worktree)]);
  const isAlike = (await changedFiles(worktree, { from, to: now })).length === 0;
  // Work with no task gets a branch here first.
  if ((baseline?.branch ?? null) !== capture.branch && !(capture.branch === null && isAlike)) return false;
  const tree = isAlike ? capture.commit : (await replay(worktree, { from, to: capture.commit }, now)).tree;
  const files = (await changedFiles(worktree, { from: now, to: tree })).filter((file) => !isSubmodule(file));
  await writeChanges(worktree, files);
  // Only now are its own changes to .gitignore in place.
  for (const { path } of await ignoredAmong(worktree, files)) await rm(join(worktree.top, path), { force: true });
  return true;
}

/** The new files that git ignores here and not on the host, as by the person's global rules. They stay there. */
async function ignoredAmong(worktree: Repository, files: FileChange[]): Promise<FileChange[]> {
  const added = files.filter(({ status }) => status === 'added');
  if (added.length === 0) return [];
  const input = added.map(({ path }) => `./${path}\0`).join('');
  const ignored = new Set(fields(await git(worktree, ['check-ignore', '-z', '--stdin'], { input, accept: [1, 128] })));
  return added.filter(({ path }) => ignored.has(`./${path}`));
}
