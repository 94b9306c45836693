import { createHash } from 'node:crypto';
import type { Repo } from '../../../forge/gh.ts';
import { createPullRequest, editPullRequest, findOpenPullRequest } from '../../../forge/pull-requests.ts';
import { isAncestor } from '../../../git/commits.ts';
import { addressOf } from '../../../git/remotes.ts';
import type { Repository } from '../../../git/repository.ts';
import type { ProjectState } from '../../../routing/plan-input.ts';
import { UserError } from '../../../support/errors.ts';
import { changeBelow, isPublished } from '../change.ts';
import { spanOf } from '../change-branch.ts';
import type { ChangeRecord, Publication } from '../change-history.ts';
import { type Handoff, messageFor, oneAtATime, saying } from '../hand-off.ts';
import { repositoryOf } from '../project.ts';
import { type Destination, destinationOf } from './destination.ts';
import { refreshPublication } from './follow.ts';
import { notePublication } from './publication.ts';
import { type Pushed, pushChange } from './push.ts';

/** GitHub refuses a description of more than 65,536 characters. */
const LONGEST_BODY = 60_000;

export interface PublishOptions {
  draft?: boolean;
  /** The remote's branch that it is for, in place of the change's base. */
  base?: string;
  /** Its name on the remote. */
  branch?: string;
  pushOnly?: boolean;
}

export interface PublishReport {
  /** Null if it was only pushed. */
  url: string | null;
  outcome: 'opened' | 'updated' | 'unchanged' | 'pushed';
  remote: string;
  remoteBranch: string;
  /** The commands that passed on what was pushed. None run if it has just the files that were checked before. */
  checked: string[];
  notes: string[];
}

/** Pushes a change, and opens its pull request or updates the one that it has. It is safe to repeat. */
export async function publishChange(handoff: Handoff, options: PublishOptions): Promise<PublishReport> {
  const { state, record } = handoff;
  const repository = await repositoryOf(state.project);
  return oneAtATime(repository, handoff, async () => {
    const { destination, earlier, pushed } = await saying('Nothing was pushed.', pushIt(repository, handoff, options));
    const { remote, repo, base, baseRef } = destination;
    const { branch, head, checked, notes } = pushed;
    const kept = earlier?.branch === branch && earlier.state === 'open' ? earlier : null;
    const publication: Publication = {
      ...kept,
      remote: remote.name,
      branch,
      head,
      baseRef,
      base: kept?.base ?? base,
      chosenBase: options.base ?? earlier?.chosenBase,
      state: kept?.state ?? (repo ? 'unopened' : 'pushed'),
    };
    await notePublication(repository, record.change, publication);
    const report = { remote: remote.name, remoteBranch: branch, checked, notes };
    if (!repo) return { ...report, url: publication.url ?? null, outcome: 'pushed' };

    const { url, digest, outcome } = await saying(
      `It was pushed as ${remote.name}/${branch}, but GitHub did not take its pull request. \`agentteam pr\` tries again.`,
      openOrUpdate(repository, handoff, { destination, repo, publication, draft: options.draft ?? false }),
    );
    await notePublication(repository, record.change, { ...publication, base, url, digest, state: 'open' });
    return { ...report, url, outcome: outcome === 'unchanged' && pushed.isNew ? 'updated' : outcome };
  });
}

export function describePublishing({ url, outcome, remote, remoteBranch, checked, notes }: PublishReport): string {
  const headline = {
    opened: `Opened ${url}`,
    updated: `Updated ${url}`,
    unchanged: `${url} is up to date.`,
    pushed: `Pushed ${remoteBranch} to ${remote}. ${url ? `It is the branch of ${url}` : 'Open its pull request there.'}`,
  }[outcome];
  return [headline, ...notes, ...(checked.length > 0 ? [`What was pushed passed ${checked.join(' and ')}.`] : [])].join(
    '\n',
  );
}

/** The change below this one, if that must be pushed first. */
export function unpublishedBelow(record: ChangeRecord, state: ProjectState): ChangeRecord | null {
  const below = changeBelow(record, state);
  return below && !isPublished(below) ? below : null;
}

async function pushIt(
  repository: Repository,
  handoff: Handoff,
  { base, branch, pushOnly }: PublishOptions,
): Promise<{ destination: Destination; earlier: Publication | null; pushed: Pushed }> {
  const { state, request, record } = handoff;
  const { seq } = request.ticket;
  const waitsFor = unpublishedBelow(record, state);
  if (waitsFor) {
    const below = state.board.get(waitsFor.change)?.ticket.seq ?? waitsFor.change;
    throw new UserError(`${seq} builds on ${below}. Run \`agentteam pr ${below}\` first.`);
  }
  const span = await spanOf(repository, record);
  if (!span || span.head === span.start) throw new UserError(`${seq} has no commits.`);
  const last = await refreshPublication(repository, record.change, { ask: !pushOnly });
  const isMerged = last?.state === 'merged';
  if (isMerged && last.head === span.head) throw new UserError(`Its pull request is merged: ${last.url}`);
  const onto = base ?? changeBelow(record, state)?.publication?.branch ?? last?.chosenBase;
  const destination = await destinationOf(repository, { base: record.base, onto, remote: last?.remote, pushOnly });
  // What came after a merged pull request makes a new one.
  const start = isMerged && (await isAncestor(repository, last.head, span.head)) ? last.head : span.start;
  const earlier = isMerged ? null : last;
  const pushed = await pushChange(repository, handoff, {
    span: { ...span, start },
    destination,
    earlier,
    name: branch,
  });
  return { destination, earlier, pushed };
}

async function openOrUpdate(
  { top }: Repository,
  { state, request }: Handoff,
  wish: { destination: Destination; repo: Repo; publication: Publication; draft: boolean },
): Promise<{ url: string; digest: string | undefined; outcome: PublishReport['outcome'] }> {
  const { destination, repo, publication, draft } = wish;
  const { remote, base } = destination;
  const [title = '', ...paragraphs] = messageFor(state, request).split('\n\n');
  const body = paragraphs.join('\n\n').slice(0, LONGEST_BODY);
  const head = { owner: addressOf(remote.pushUrl)?.path.split('/')[0] ?? repo.owner, branch: publication.branch };
  const open = await findOpenPullRequest(top, repo, head);
  if (!open) {
    const url = await createPullRequest(top, repo, { head, base, title, body, draft });
    return { url, digest: digestOf(body), outcome: 'opened' };
  }
  // A description or a base that someone has edited there stays as it is.
  const isOurs = [publication.digest, digestOf(body)].includes(digestOf(open.body));
  const edits = {
    ...(isOurs && digestOf(open.body) !== digestOf(body) && { body }),
    ...(base !== publication.base && { base }),
  };
  const isEdited = Object.keys(edits).length > 0;
  if (isEdited) await editPullRequest(top, open.url, edits);
  return { url: open.url, digest: isOurs ? digestOf(body) : undefined, outcome: isEdited ? 'updated' : 'unchanged' };
}

function digestOf(body: string): string {
  return createHash('sha256').update(body.replaceAll('\r', '').trim()).digest('hex').slice(0, 16);
}
