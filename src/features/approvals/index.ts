import type { Feature } from '../../team/live-team.ts';
import { applyApprovals } from './amend.ts';
import { type Approval, approvalAttention, approvalsOf } from './approvals.ts';
import { approval } from './commands/approval.ts';
import { approve } from './commands/approve.ts';
import { reject } from './commands/reject.ts';
import { ApprovalHistory } from './history.ts';
import { missingApproval, unacceptedSender } from './holds.ts';
import { tellOfRefusals } from './refusals.ts';

declare module '../../api/status.ts' {
  interface Status {
    approvals: Approval[];
  }
}

export { approvalsOf, groundsOf, isApproved } from './approvals.ts';
export type { ApprovalDetail } from './commands/approval.ts';
export { approval } from './commands/approval.ts';
export { ApprovalHistory } from './history.ts';

/** Keeps a task back until the person approves it, or when its role takes no tasks from its sender. */
export const approvals: Feature = {
  fold: ApprovalHistory,
  amend: applyApprovals,
  holds: [unacceptedSender, missingApproval],
  status: (state) => ({ approvals: approvalsOf(state) }),
  attention: approvalAttention,
  commands: { Workflows: [approval, approve, reject] },
  start: () => ({ duties: [tellOfRefusals] }),
};
