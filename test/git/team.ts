import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { summarize } from '../../src/api/tickets.ts';
import { roleIds } from '../../src/config/project.ts';
import { loadProject, readRecords } from '../../src/features/load.ts';
import { writeFiles } from '../support/scratch.ts';
import { makeTeam, type TeamOptions } from '../support/team.ts';
import { until } from '../support/wait.ts';
import { gitIn, initRepository } from './repository.ts';

/** A running team in a repository that has its files as the first commit, and no identity. */
export async function startInRepository(options: TeamOptions) {
  const team = makeTeam(options);
  const git = initRepository(team.root);
  await team.json('up');
  return { ...playingRoles(team), git };
}

/** Lets a test act as the agents do, each in the folder in which it was started. */
export function playingRoles(team: ReturnType<typeof makeTeam>) {
  const folderOf = (role: string): string => team.role(role).values('cwd').at(-1);
  const tickets = () => {
    const project = loadProject(team.root);
    const { board } = readRecords(project.workspace, roleIds(project));
    return [...board.values()].map((entry) => summarize(entry, team.root, new Map()));
  };
  const find = (matches: (ticket) => boolean, what: string) =>
    until(
      () => tickets().find(matches),
      () => `${what}. The journal ends: ${JSON.stringify(team.journal().slice(-8))}`,
      100,
    );
  return {
    ...team,
    folderOf,
    find,
    /** Runs git as a role does: in its folder, and with its environment. */
    gitAs: (role: string, ...args: string[]) => gitIn(folderOf(role), team.role(role).values('env').at(-1))(...args),
    edit: (role: string, files: Record<string, string>) => writeFiles(folderOf(role), files),
    read: (path: string, role?: string) => readFileSync(join(role ? folderOf(role) : team.root, path), 'utf8'),
    /** Asks the server, to which a reply counts only once it has settled. */
    reaches: (task: { id: string }, state: string) =>
      until(
        async () => (await team.command('show', { ticket: task.id })).state === state,
        () => `${task.id} to be ${state}. The journal ends: ${JSON.stringify(team.journal().slice(-8))}`,
        100,
      ),
    /** Waits until a task with this title is in its role's hands, and returns it with its text. */
    async handed(title: string) {
      const task = await find((it) => it.kind === 'task' && it.state === 'active' && it.title.includes(title), title);
      await team.waitForReceipt(task);
      return team.command('show', { ticket: task.id });
    },
    waitForCheckpoints: (count: number) =>
      until(
        () => team.journal().filter(({ type }) => type === 'checkpoint').length === count,
        () => `${count} checkpoints: ${JSON.stringify(team.journal())}`,
      ),
    waitForNotice: (part: string) =>
      until(
        () => team.journal().find(({ type, text }) => type === 'notice' && text.includes(part)),
        () => `a notice of ${part}: ${JSON.stringify(team.journal().slice(-8))}`,
      ),
  };
}
