import { current, type Entry, isClosed } from '../../board/entry.ts';
import { isRun, stepMarkOf, wordsOf } from '../../board/system.ts';
import type { Workflow } from '../../config/schema/workflows.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import { workflowOf } from '../../routing/rules.ts';
import { isPerson, reaches } from '../../tickets/address.ts';
import { WorkflowHistory } from './history.ts';
import { progressOf, type RunProgress } from './run-progress.ts';

/** A request for a workflow, with where it stands. */
export interface Run {
  request: Entry;
  workflow: Workflow;
  progress: RunProgress;
  /** A step's task in a round, after any reassigning. */
  taskOf(step: string, round?: number): Entry | undefined;
}

/** The requests that the server has taken up and that are not archived. */
export function requestsOf({ board, history }: ProjectState): Entry[] {
  return [...board.values()].filter(
    (entry) => isRun(entry) && !entry.ticket.archived && history.tickets.rulings.has(entry.id),
  );
}

/** The person's open task for which a role has started this run. */
export function personsTaskAbove({ parent, ticket }: Entry): Entry | undefined {
  const isTheirs = parent?.holder && isPerson(parent.ticket.from) && reaches(ticket.from, parent.holder);
  return isTheirs && !isClosed(parent) ? parent : undefined;
}

/** Derives a run from the board and the journal alone. Null if its workflow is not in the config. */
export function runOf(request: Entry, { project, history }: ProjectState): Run | null {
  const workflow = workflowOf(request, project);
  if (!workflow) return null;
  const find = (step: string, round: number): Entry | undefined => {
    const first = request.children.find((child) => {
      const mark = stepMarkOf(child);
      return mark?.run === request.id && mark.step === step && mark.round === round;
    });
    return first && current(first);
  };
  const progress = progressOf({
    workflow,
    categories: wordsOf(request.ticket.fields.category),
    conclusions: history.of(WorkflowHistory).conclusions.get(request.id) ?? [],
    revisions: history.of(WorkflowHistory).revisions.get(request.id),
    isWritten: (step, round) => find(step, round) !== undefined,
    rounds: project.config.limits.rounds,
  });
  return { request, workflow, progress, taskOf: (step, round = progress.round) => find(step, round) };
}
