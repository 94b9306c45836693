import { checkedOutAt } from '../../../git/branches.ts';
import { keepTree } from '../../../git/checkpoint.ts';
import { asPerson, isAncestor, OUR_EMAIL, treeOf } from '../../../git/commits.ts';
import { listed } from '../../../git/files.ts';
import { fetchCommit, push } from '../../../git/remotes.ts';
import { allExist, type Repository } from '../../../git/repository.ts';
import { git, runGit } from '../../../git/run.ts';
import { UserError } from '../../../support/errors.ts';
import { plural } from '../../../support/text.ts';
import { type Span, setSpan } from '../change-branch.ts';
import type { Publication } from '../change-history.ts';
import { BaseMismatch, type Handoff, requirePassing } from '../hand-off.ts';
import { projectPath } from '../project.ts';
import { finishCommits, rebase } from '../rebase.ts';
import type { Destination } from './destination.ts';

const LONGEST_SLUG = 50;

export interface Pushed {
  branch: string;
  head: string;
  /** False if the remote had it already. */
  isNew: boolean;
  checked: string[];
  notes: string[];
}

interface Push {
  span: Span;
  destination: Destination;
  /** The last push, unless its pull request has been merged. */
  earlier: Publication | null;
  /** The name that the person asks for. */
  name?: string;
}

/** Pushes a change's own commits and nothing else, and leaves its branch at what was pushed. */
export async function pushChange(repository: Repository, handoff: Handoff, request: Push): Promise<Pushed> {
  const { span, destination, earlier } = request;
  const { remote, branches } = destination;
  const { record } = handoff;
  const branch = await nameFor(repository, handoff, request);
  const there = branches.get(branch) ?? null;
  if (there) await fetchCommit(repository, remote.pushUrl, branch, there);

  const { span: own, notes } = await onRemoteBase(repository, span, destination);
  const head = await finishCommits(repository, own, there);
  if (there && !(await isAncestor(repository, there, head)) && !(await mayReplace(repository, there, head, request))) {
    throw new UserError(
      there === earlier?.head
        ? `The change has been rebased, and ${remote.name}/${branch} has commits by others, which a push would replace. Push it under another name with --branch.`
        : `${remote.name}/${branch} has commits that the change lacks. \`agentteam revise ${handoff.request.ticket.seq} --from-pr\` brings them in.`,
    );
  }
  const checked = await requirePassing(repository, handoff, { head: span.head, commit: head, base: destination.base });
  await handoff.unlessWithdrawn(async () => {
    if (head === span.head) return;
    const folder = await checkedOutAt(repository, record.branch);
    if (folder)
      throw new UserError(`${record.branch} must move, and is checked out in ${folder}. Switch away from it.`);
    await keepTree(repository, await treeOf(repository, span.head), `${record.change} before its push`, span.head);
    await setSpan(repository, record, { start: own.start, head }, span.head);
  });
  if (there !== head) await push(repository, remote.name, { branch, commit: head, from: there });
  return { branch, head, isNew: there !== head, checked, notes };
}

/** What the change began on may be unpushed work of the person's, or a change that has since been squashed. */
async function onRemoteBase(
  repository: Repository,
  span: Span,
  { baseRef }: Destination,
): Promise<{ span: Span; notes: string[] }> {
  const start = await git(repository, ['rev-parse', baseRef]);
  if (await isAncestor(repository, span.start, start)) return { span, notes: [] };
  const name = baseRef.replace('refs/remotes/', '');
  const count = Number(await git(repository, ['rev-list', '--count', `${start}..${span.start}`]));
  const lacking = `It was built on ${plural(count, 'commit')} that ${name} lacks`;
  const moved = await rebase(repository, span, start);
  if ('head' in moved)
    return { span: { start, head: moved.head }, notes: [`${lacking}, and is pushed without that work.`] };
  const conflicts = moved.conflicts.map((path) => projectPath(repository, path));
  throw new BaseMismatch(
    `${lacking}, and without that work it conflicts in ${listed(conflicts)}. Push that work first.`,
    {
      conflicts,
    },
  );
}

async function nameFor(
  repository: Repository,
  { request }: Handoff,
  { span, destination, earlier, name }: Push,
): Promise<string> {
  const { remote, branches } = destination;
  if (earlier && (name ?? earlier.branch) === earlier.branch) return earlier.branch;
  // A branch with this change's own commits is from a push that was cut short before it was noted.
  const isFree = async (branch: string): Promise<boolean> => {
    const tip = branches.get(branch);
    if (!tip) return true;
    if (branch === destination.base || !(await allExist(repository, [tip]))) return false;
    return (await isAncestor(repository, tip, span.head)) && !(await isAncestor(repository, tip, span.start));
  };
  if (name !== undefined) {
    const { code } = await runGit(repository, ['check-ref-format', `refs/heads/${name}`], { accept: [1] });
    if (code !== 0 || name === 'HEAD' || name.startsWith('-')) throw new UserError(`${name} cannot name a branch.`);
    if (!(await isFree(name))) throw new UserError(`${remote.name} has a branch ${name} already.`);
    return name;
  }
  // With the prefix, a title such as "Release" cannot name a branch that is deployed.
  const stem = `agentteam/${slugOf(request.ticket.title) || request.ticket.seq}`;
  for (let count = 1; ; count++) {
    const branch = count === 1 ? stem : `${stem}-${count}`;
    if (await isFree(branch)) return branch;
  }
}

function slugOf(title: string): string {
  const words =
    title
      .normalize()
      .toLowerCase()
      .replace(/['’]/g, '')
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const whole = [...words.join('-')];
  return whole.length <= LONGEST_SLUG
    ? whole.join('')
    : whole
        .slice(0, LONGEST_SLUG)
        .join('')
        .replace(/-[^-]*$/, '');
}

/** A rebased change may replace our own last push, if all that this drops is the person's own. */
async function mayReplace(
  repository: Repository,
  there: string,
  head: string,
  { earlier, destination }: Push,
): Promise<boolean> {
  if (there !== earlier?.head) return false;
  const dropped = ['rev-list', '--no-commit-header', '--format=%ae', there, `^${head}`, `^${destination.baseRef}`];
  const own = /<(.*)>/.exec(await git(await asPerson(repository), ['var', 'GIT_AUTHOR_IDENT']))?.[1];
  return (await git(repository, dropped)).split('\n').every((email) => !email || email === own || email === OUR_EMAIL);
}
