import { currentRoot } from '../../api/current-root.ts';
import type { Board, Entry } from '../../board/entry.ts';
import { isUnfinished } from '../../board/entry.ts';
import { findTicket } from '../../board/lookup.ts';
import { isRun } from '../../board/system.ts';
import { teamNames } from '../../commands/init/templates.ts';
import { type Project, roleIds } from '../../config/project.ts';
import { BUILT_IN_AGENTS } from '../../config/schema/agents.ts';
import { workflowsOf } from '../../config/solo.ts';
import { loadProject, readRecords } from '../../features/load.ts';
import { SCRIPTS } from './scripts.ts';

export interface Candidate {
  value: string;
  description?: string;
}

interface Question {
  command: string;
  /** The argument or flag, as the command's input names it. */
  key: string;
  /** What has been typed of it. */
  current: string;
  cwd: string;
}

type Kind = 'role' | 'ticket' | 'open ticket' | 'change' | 'workflow' | 'agent' | 'team' | 'shell';

/** What each key of a command's input holds. `COMMAND KEY` comes before the key alone. */
const KINDS: Record<string, Kind[]> = {
  role: ['role'],
  'add role': [],
  'reassign to': ['role'],
  'reassign what': ['role', 'open ticket'],
  ticket: ['ticket'],
  'reply ticket': ['open ticket'],
  'cancel ticket': ['open ticket'],
  'release ticket': ['open ticket'],
  id: ['open ticket'],
  parent: ['ticket'],
  'send after': ['open ticket'],
  after: ['change'],
  change: ['change'],
  workflow: ['workflow'],
  agent: ['agent'],
  team: ['team'],
  shell: ['shell'],
};

/** A longer list is of no use at a prompt. The newest stay. */
const MAX_TICKETS = 100;

/** The roles, changes and so on that one argument can name. It reads files only, so it works with the team down. */
export function valuesFor({ command, key, current, cwd }: Question): Candidate[] {
  const kinds = KINDS[`${command} ${key}`] ?? KINDS[key] ?? [];
  const root = kinds.length > 0 ? currentRoot(cwd) : null;
  const project = root ? loadProject(root) : null;
  return kinds.flatMap((kind) => [...builtIn(kind), ...(project ? ofProject(kind, project, current) : [])]);
}

function builtIn(kind: Kind): Candidate[] {
  if (kind === 'agent') return BUILT_IN_AGENTS.map((value) => ({ value }));
  if (kind === 'team') return teamNames().map((value) => ({ value }));
  return kind === 'shell' ? Object.keys(SCRIPTS).map((value) => ({ value })) : [];
}

function ofProject(kind: Kind, project: Project, current: string): Candidate[] {
  const tasks = (wanted: (task: Entry) => boolean): Candidate[] =>
    tasksOn(readRecords(project.workspace, roleIds(project)).board, wanted, current);
  switch (kind) {
    case 'role':
      return project.roles.map(({ id, name }) => ({ value: id, description: name }));
    case 'workflow':
      return Object.entries(workflowsOf(project)).map(([value, { description }]) => ({ value, description }));
    case 'agent':
      return Object.keys(project.config.agents).map((value) => ({ value }));
    case 'change':
      return tasks(isRun);
    case 'open ticket':
      return tasks(isUnfinished);
    case 'ticket':
      return tasks(() => true);
    default:
      return [];
  }
}

/** Each task by its number, or with its date where the number alone means another. By its id, once one is begun. */
function tasksOn(board: Board, wanted: (task: Entry) => boolean, current: string): Candidate[] {
  const tasks = [...board.values()].filter((entry) => entry.kind === 'task' && !entry.ticket.archived && wanted(entry));
  return tasks.slice(-MAX_TICKETS).map(({ id, ticket: { date, seq, title } }) => {
    const short = /^\p{L}/u.test(current) ? [] : [seq, `${date}-${seq}`];
    return { value: short.find((form) => findTicket(board, form)?.id === id) ?? id, description: title };
  });
}
