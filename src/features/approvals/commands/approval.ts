import * as z from 'zod';
import type { Entry } from '../../../board/entry.ts';
import { stepsBefore } from '../../../config/schema/workflows.ts';
import { stepOf, workflowOf } from '../../../routing/rules.ts';
import { defineCommand } from '../../../team/command.ts';
import type { CheckResult } from '../../../team/live-team.ts';
import { pathOf } from '../../../team/notes.ts';
import { CheckHistory } from '../../checks/index.ts';
import { type Approval, groundsOf } from '../approvals.ts';
import { approvalArgument, requireApproval } from './approval-argument.ts';

interface Shown {
  file: string;
  from: string;
  body: string;
  /** The checks that it passed, for a reply. */
  checks: CheckResult[];
}

/** All that the person decides on. */
export interface ApprovalDetail extends Approval {
  thread: string;
  request: Shown;
  replies: Shown[];
  /** The steps that a rejection can send the work back to. */
  steps: string[];
}

export const approval = defineCommand({
  name: 'approval',
  summary: 'Show what waits for approval: the request, the replies that led to it, and their checks',
  where: 'server',
  readOnly: true,
  input: z.object({ id: approvalArgument }),
  positional: ['id'],
  run({ id }, { team }): ApprovalDetail {
    const state = team.refresh();
    const { project, board, history } = state;
    const { task, ...found } = requireApproval(state, id);
    const show = (entry: Entry): Shown => ({
      file: pathOf(project, entry),
      from: entry.ticket.from,
      body: entry.ticket.body,
      checks:
        history
          .of(CheckHistory)
          .checks.get(entry.replyTo?.id ?? '')
          ?.at(-1)?.results ?? [],
    });
    const step = stepOf(task, state);
    const workflow = step && task.parent ? workflowOf(task.parent, project) : undefined;
    const before = step && workflow ? stepsBefore(workflow, step.id) : new Set();
    const steps = (workflow?.steps ?? [])
      .filter((other) => other.role && before.has(other.id))
      .map((other) => other.id);
    return {
      ...found,
      thread: task.thread,
      request: show(task),
      replies: groundsOf(task, board, history).map(show),
      steps,
    };
  },
  print: ({ id, ticket, request, replies }) =>
    [
      ...[request, ...replies].map(({ file, body, checks }) =>
        [
          `--- ${file}`,
          ...checks.map(({ name, passed }) => `${passed ? 'passed' : 'FAILED'}: ${name}`),
          body.trim(),
        ].join('\n'),
      ),
      `\`agentteam diff ${ticket} --thread\` shows the changes.\nRun \`agentteam approve ${id}\`, or \`agentteam reject ${id} --reason TEXT\`.`,
    ].join('\n\n'),
});
