import { type Entry, isUnfinished } from '../../board/entry.ts';
import { isRun, tasksWithin } from '../../board/system.ts';
import { isAncestor } from '../../git/commits.ts';
import { currentBranch, type Repository, resolve } from '../../git/repository.ts';
import type { JournalEvent } from '../../journal/event.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import type { FilesCall, ServerCall } from '../../team/command.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import { isPublished } from './change.ts';
import {
  finishedMerge,
  isIsolated,
  listedRecords,
  mergeRef,
  movedTo,
  notedMerge,
  publicationRef,
  readRefs,
  spanOf,
} from './change-branch.ts';
import type { ChangeRecord } from './change-history.ts';
import { GitHistory } from './history.ts';
import { repositoryOf, threadBranch } from './project.ts';

/** How soon the server notices that the person has committed on a change's branch, or merged it by hand. */
const POLL_MS = 3000;

/** Adds an event to the history that is being read. */
type Recorder = (event: JournalEvent) => void;

/** Keeps the journal in step with the changes' refs, which the person and `merge` move without the server. */
export class RefWatcher {
  readonly #team: LiveTeam;
  readonly #timer = setInterval(() => this.#poll(), POLL_MS).unref();
  #seen = '';
  #busy = false;

  constructor(team: LiveTeam) {
    this.#team = team;
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #poll(): void {
    const state = this.#team.store.getState();
    if (this.#busy || !(unmerged(state).some((it) => it.head || isPublished(it)) || unopened(state).length > 0)) return;
    this.#busy = true;
    // Not as background work, whose end would cost an idle server a round each time.
    void this.#look(state)
      .catch(() => {})
      .finally(() => {
        this.#busy = false;
      });
  }

  async #look(state: ProjectState): Promise<void> {
    const refs = JSON.stringify([...(await readRefs(await repositoryOf(state.project))), unopened(state).length]);
    if (refs !== this.#seen) await observeLive(this.#team);
    this.#seen = refs;
  }
}

export function observeLive(team: LiveTeam): Promise<void> {
  return team.withGitLock(() => observe(team.store.getState(), (event) => team.record(event)));
}

/** The project as a command should see it: with what git says now, whether or not a server has journaled that. */
export async function observed(call: FilesCall | ServerCall): Promise<ProjectState> {
  const state = { ...call.records(), project: call.project };
  if (!('team' in call)) {
    await observe(state, (event) => state.history.apply({ v: 1, at: new Date().toISOString(), ...event }));
    return state;
  }
  await observeLive(call.team);
  return call.team.refresh();
}

async function observe(state: ProjectState, record: Recorder): Promise<void> {
  const fresh = unopened(state);
  // Without a repository, a change waits for its role, which says what is wrong.
  const repository =
    (unmerged(state).length > 0 || fresh.length > 0) && (await repositoryOf(state.project).catch(() => null));
  if (!repository) return;
  for (const request of fresh) await openChange(repository, state, request, record);
  const refs = await readRefs(repository);
  for (const change of unmerged(state)) await follow(repository, change, refs, record);
}

function unmerged(state: ProjectState): ChangeRecord[] {
  return listedRecords(state).filter(({ merged }) => !merged);
}

/** Fixes a change's branch and base, so that no later edit of its request can alter them. */
export async function openChange(
  repository: Repository,
  { history }: ProjectState,
  request: Entry,
  record: Recorder,
): Promise<ChangeRecord> {
  const { changes, branches } = history.of(GitHistory);
  const change = request.id;
  if (!changes.records.has(change)) {
    const { base, after } = request.ticket.fields;
    const below = changes.records.get(String(after));
    const tasks = new Set(tasksWithin(request).map(({ id }) => id));
    const [begun] = [...tasks].flatMap((id) => branches.get(id) ?? []);
    const current = async (): Promise<string> =>
      (await currentBranch(repository)) ?? (await resolve(repository, 'HEAD')) ?? 'HEAD';
    record({
      type: 'change-opened',
      change,
      branch: begun?.onto ?? threadBranch(repository, change),
      base: below?.base ?? (typeof base === 'string' ? base : await current()),
      after: below?.change,
      ...(begun && { adopted: true }),
    });
    if (begun) {
      const own = history.of(GitHistory).commitsOf(tasks);
      const start = own[0]?.from ?? begun.start;
      record({ type: 'change-moved', change, start, head: own.at(-1)?.to ?? start });
    }
  }
  const opened = changes.records.get(change);
  if (!opened) throw new Error(`${change} could not be opened.`);
  return opened;
}

/** The runs that have a branch, or will have, and that the journal has no record of yet. */
function unopened(state: ProjectState): Entry[] {
  const { changes, branches } = state.history.of(GitHistory);
  return [...state.board.values()].filter(
    (entry) =>
      isRun(entry) &&
      !entry.ticket.archived &&
      !changes.records.has(entry.id) &&
      (entry.children.some(({ id }) => branches.has(id)) || (isUnfinished(entry) && isIsolated(entry, state))),
  );
}

async function follow(
  repository: Repository,
  known: ChangeRecord,
  refs: Map<string, string>,
  record: Recorder,
): Promise<void> {
  const { change } = known;
  const tip = refs.get(`refs/heads/${known.branch}`) ?? null;
  if (tip && tip !== known.head) {
    const span = await spanOf(repository, known);
    if (span) record(await movedTo(repository, change, span));
  }
  const pushed = refs.get(publicationRef(repository, change));
  if (pushed && pushed !== JSON.stringify(known.publication))
    record({ type: 'change-published', change, publication: JSON.parse(pushed) });
  const { start, head, publication } = known;
  if (!start) return;
  // The person may have deleted the branch once it was pushed.
  if (publication?.mergedAs && publication.head === (head ?? publication.head))
    record({ type: 'change-merged', change, commit: publication.mergedAs, head: publication.head });
  if (!head || known.merged) return;
  const note = refs.get(mergeRef(repository, change));
  const noted =
    note && ((await notedMerge(repository, note)) ?? (tip ? null : await finishedMerge(repository, change, note)));
  const base = refs.get(`refs/heads/${known.base}`);
  const isNew = noted && !known.landings.some((it) => it.commit === noted.commit && it.head === noted.head);
  if (isNew && (!tip || tip === noted.head)) {
    record({ type: 'change-merged', change, ...noted });
  } else if (base && head !== start && (await isAncestor(repository, head, base).catch(() => false))) {
    record({ type: 'change-merged', change, commit: head, from: start, head });
  }
  if (!tip) record({ type: 'change-moved', change, head: null, start: null });
}
