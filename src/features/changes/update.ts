import type { Entry } from '../../board/entry.ts';
import { stepMarkOf } from '../../board/system.ts';
import { asPerson, commitTree, isAncestor } from '../../git/commits.ts';
import { listed } from '../../git/files.ts';
import { allExist, type Repository, resolve } from '../../git/repository.ts';
import { type Merge, mergeCommits, replay } from '../../git/trees.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import type { CheckResult, LiveTeam } from '../../team/live-team.ts';
import type { SystemTicket } from '../../team/notes.ts';
import { SYSTEM } from '../../tickets/address.ts';
import { findings } from '../checks/index.ts';
import { buildersOf, revisionNote, runOf, WorkflowHistory } from '../workflows/index.ts';
import { mayChange } from './attribution.ts';
import { changeBelow } from './change.ts';
import { baseTip, recordOf, remoteBaseWith, type Span, spanOf } from './change-branch.ts';
import type { ChangeRecord } from './change-history.ts';
import { GitHistory } from './history.ts';
import { projectPath } from './project.ts';

// A change that no longer fits its base goes back to a builder, whose task begins with the two merged.

interface Cause {
  by?: string;
  /** The steps to choose its builder from. Its builders when absent. */
  among?: string[];
  /** Relative to the project. */
  conflicts?: string[];
  /** The checks of the merged result. */
  results?: CheckResult[];
}

export function updateNote(request: Entry, state: ProjectState, cause: Cause): SystemTicket {
  const { by = SYSTEM, conflicts = [], results = [], among = [] } = cause;
  const text = [
    'Other work has reached the code that this change builds on. Your folder now has both. You need run no git command.',
    conflicts.length > 0 && `They conflict in ${listed(conflicts)}.`,
    'Make both changes hold, and leave no conflict marker (`<<<<<<<`) in any file.',
    results.length > 0 && `Together they fail a check.\n\n${failureText(results)}`,
  ];
  return revisionNote(request, {
    by,
    text: text.filter(Boolean).join('\n\n'),
    steps: resolver(request, state, conflicts, among),
    update: true,
  });
}

export function failureText(results: CheckResult[]): string {
  return findings({ results });
}

/** One builder takes it, or two would each be given the same conflicts. */
function resolver(request: Entry, state: ProjectState, conflicts: string[], among: string[]): string[] {
  const run = runOf(request, state);
  const steps = among.length > 0 || !run ? among : buildersOf(run);
  const owner = steps.find((step) => {
    const task = request.children.findLast((child) => child.holder && stepMarkOf(child)?.step === step);
    return task && conflicts.every((path) => mayChange(path, task.id, task.holder ?? '', state));
  });
  return owner ? [owner] : steps.slice(0, 1);
}

/** The commit that a change belongs on now: the head of the one below it, or its base. */
export async function targetOf(repository: Repository, record: ChangeRecord, state: ProjectState): Promise<string> {
  const below = changeBelow(record, state);
  if (below?.head) return below.head;
  const tracked = record.publication && (await resolve(repository, record.publication.baseRef));
  const tip = tracked || (await baseTip(repository, record));
  // What it builds on may have been merged on the forge, and not pulled yet.
  const merged = state.history.of(GitHistory).changes.records.get(record.after ?? '')?.publication;
  if (merged?.mergedAs) {
    if (!(await allExist(repository, [merged.mergedAs]))) return merged.head;
    return (await isAncestor(repository, merged.mergedAs, tip)) ? tip : merged.mergedAs;
  }
  if (!record.start || record.after || (await isAncestor(repository, record.start, tip))) return tip;
  const ahead = await remoteBaseWith(repository, record.base, record.start);
  return (ahead && (await resolve(repository, `refs/remotes/${ahead}`))) || tip;
}

/** A change's files on top of another commit. What it was stacked on is left out, unless that commit has it too. */
export async function combine(repository: Repository, { start, head }: Span, target: string): Promise<Merge> {
  return (await isAncestor(repository, start, target))
    ? mergeCommits(repository, head, target)
    : replay(repository, { from: start, to: head }, target);
}

/** The files, relative to the project, in which a change conflicts with where it belongs now. */
export async function conflictsOf(main: Repository, record: ChangeRecord, state: ProjectState): Promise<string[]> {
  const span = await spanOf(main, record);
  if (!span) return [];
  const { conflicts } = await combine(main, span, await targetOf(main, record, state));
  return conflicts.map((path) => projectPath(main, path));
}

/** A new task's first commit: `commit`, with the base merged in if the task is to bring its change up to date. */
export async function withUpdate(team: LiveTeam, main: Repository, task: Entry, commit: string): Promise<string> {
  const state = team.store.getState();
  const record = recordOf(state.history, task);
  const revisions = state.history.of(WorkflowHistory).revisions.get(record?.change ?? '') ?? [];
  const revision = revisions.findLast(({ update }) => update || record?.conflict);
  if (!record || !revision?.steps.includes(stepMarkOf(task)?.step ?? '')) return commit;
  // An update that an earlier task did not finish is still to be made.
  const target = revision.note === record.updatedFor ? record.update?.target : await targetOf(main, record, state);
  const span = target && (await spanOf(main, record));
  if (!target || !span || span.start === target) return commit;
  if (record.update?.target === target && (await isAncestor(main, target, commit))) return commit;
  const { tree, conflicts } = await combine(main, { start: span.start, head: commit }, target);
  const files = [...new Set([...(record.update?.files ?? []), ...conflicts])];
  team.record({ type: 'change-updating', change: record.change, note: revision.note, target, files });
  return commitTree(await asPerson(main), tree, [commit, target], `Merge ${record.base}`);
}
