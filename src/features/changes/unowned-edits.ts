import { createHash } from 'node:crypto';
import type { Entry } from '../../board/entry.ts';
import { listed } from '../../git/files.ts';
import type { Repository } from '../../git/repository.ts';
import { changedFiles } from '../../git/trees.ts';
import type { Notice } from '../../journal/events/notices.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import { noteToSender } from '../../team/notes.ts';
import { isPerson, isSystem } from '../../tickets/address.ts';
import { mayChange, slicesOf } from './attribution.ts';
import { GitHistory } from './history.ts';
import { isInProject, projectPath } from './project.ts';

interface Strays {
  paths: string[];
  task: Entry | undefined;
  title: string;
  notice: Notice;
}

/** Tells the person of the stray files, and the role that sent the task. */
export async function flagStrays(team: LiveTeam, repository: Repository, role: string, now: string): Promise<void> {
  const strays = await findStrays(team.store.getState(), repository, role, now);
  if (!strays) return;
  const { paths, task, title, notice } = strays;
  team.tell(notice);
  if (!task || isPerson(task.ticket.from) || isSystem(task.ticket.from)) return;
  const text = `${listed(paths.map((path) => `\`${path}\``))}\n\nThey were not reverted, as the edits may be the person's, who has been told. \`agentteam diff ${task.id}\` shows them.`;
  team.postOnce(notice.key, () => noteToSender(task, title, text));
}

/** The files that changed since a role took up its work, at times when no role at work was allowed to change them. */
export async function findStrays(
  state: ProjectState,
  repository: Repository,
  role: string,
  now: string,
): Promise<Strays | null> {
  const { moments, working } = state.history.of(GitHistory);
  const ticket = working.get(role) ?? '';
  let since = moments.length;
  while (since > 0 && moments.at(since - 1)?.working.get(role) === ticket) since--;
  const slices = slicesOf(moments.slice(since), now);
  const strays = new Set<string>();
  for (const slice of slices) {
    for (const file of (await changedFiles(repository, slice)).filter(({ path }) => isInProject(repository, path))) {
      const path = projectPath(repository, file.path);
      if (![...slice.working].some(([anyone, its]) => mayChange(path, its, anyone, state))) strays.add(path);
    }
  }
  if (strays.size === 0) return null;

  const paths = [...strays];
  const task = state.board.get(ticket);
  const digest = createHash('sha256').update(paths.join('\0')).digest('hex').slice(0, 8);
  const key = `owns ${task?.id ?? now} ${digest}`;
  const title = `Files that ${role} does not own changed ${task ? `during ${task.ticket.seq}` : 'during its turn'}`;
  const look = task
    ? `agentteam diff ${task.ticket.seq}`
    : `git diff ${slices[0]?.from.slice(0, 10)} ${now.slice(0, 10)}`;
  const text = `${title}: ${listed(paths)}. Nothing was reverted; see ${look}.`;
  return { paths, task, title, notice: { key, role, ticket: task?.id, text } };
}
