import type { Board, Entry } from '../board/entry.ts';
import type { History } from '../board/history.ts';
import { stepMarkOf } from '../board/system.ts';
import { type Project, type Role, roleIds } from '../config/project.ts';
import type { Rules } from '../config/schema/rules.ts';
import type { Step, Workflow } from '../config/schema/workflows.ts';
import { workflowsOf } from '../config/solo.ts';
import { isPerson, isSystem, rolesFor } from '../tickets/address.ts';

interface Context {
  project: Project;
  board: Board;
}

/** The rules for a task that a role has: the role's own, and on top of them its step's. */
export function rulesFor(task: Entry, role: Role, context: Context): Rules {
  const step = stepOf(task, context);
  if (!step) return role;
  const stated = Object.fromEntries(Object.entries(step).filter(([, value]) => value !== undefined));
  return {
    ...role,
    ...stated,
    check: [...new Set([...role.check, ...step.check])],
    sections: [...new Set([...role.sections, ...step.sections])],
    fresh: role.fresh || step.fresh,
    approve: role.approve || step.approve,
  };
}

/** The role that has a task, or else each one that could take it. */
export function rolesOf(task: Entry, project: Project): Role[] {
  const ids = rolesFor(task.holder ?? task.ticket.to, roleIds(project));
  return project.roles.filter(({ id }) => ids.includes(id));
}

export function workflowOf(run: Entry, project: Project): Workflow | undefined {
  const [name, workflows] = [String(run.ticket.fields.workflow), workflowsOf(project)];
  const workflow = Object.hasOwn(workflows, name) ? workflows[name] : undefined;
  const { from } = run.ticket;
  if (!workflow?.steps.some(({ pr }) => pr) || isPerson(from) || isSystem(from)) return workflow;
  // Nothing is pushed on a role's word alone.
  return { ...workflow, steps: workflow.steps.map((step) => (step.pr ? { ...step, approve: true } : step)) };
}

export function stepOf(task: Entry, { project, board }: Context): Step | undefined {
  const mark = stepMarkOf(task);
  const run = mark && board.get(mark.run);
  return (run ? workflowOf(run, project) : undefined)?.steps.find(({ id }) => id === mark?.step);
}

/** Why a step's rules cannot be worked out, if they cannot. It must not go ahead as if it had none. */
export function missingRules(task: Entry, context: Context & { history: History }): string | null {
  const mark = stepMarkOf(task);
  if (!mark || stepOf(task, context) || context.history.tickets.released.has(task.id)) return null;
  const run = context.board.get(mark.run);
  return run
    ? `the config has no step ${mark.step} in a workflow ${run.ticket.fields.workflow}, so its rules are unknown`
    : `its request, ${mark.run}, was deleted, so its rules are unknown`;
}
