import * as z from 'zod';
import type { Entry } from '../../../board/entry.ts';
import { findTicket } from '../../../board/lookup.ts';
import type { TeamState } from '../../../routing/plan-input.ts';
import { UserError } from '../../../support/errors.ts';
import { type Approval, approvalsOf } from '../approvals.ts';

export const approvalArgument = z.string().describe("the approval's id, or its ticket");

export function requireApproval(state: TeamState, reference: string): Approval & { task: Entry } {
  const approvals = approvalsOf(state);
  const named = findTicket(state.board, reference)?.id;
  const approval = approvals.find(({ id, ticket }) => id === reference || ticket === named);
  const task = approval && state.board.get(approval.ticket);
  if (approval && task) return { ...approval, task };
  const waiting = approvals.map(({ id, summary }) => `\n  ${id}  ${summary}`).join('');
  const rest = waiting
    ? `If its text was edited, or its change has a new commit, it has a new id. These wait:${waiting}`
    : 'Nothing waits for approval.';
  throw new UserError(`There is no approval ${reference}. ${rest}`);
}
