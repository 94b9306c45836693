import * as z from 'zod';
import { UserError } from '../../../support/errors.ts';
import { defineCommand } from '../../../team/command.ts';
import { changeArgument } from '../../../team/command-arguments.ts';
import { requireChange } from '../../workflows/index.ts';
import type { Change } from '../change.ts';
import { isIsolated, recordOf } from '../change-branch.ts';
import { observed } from '../observe.ts';
import { describePublishing, type PublishReport, publishChange } from '../pull-requests/publish.ts';
import { listChanges } from './changes.ts';
import { hasMovedFrom, headOption } from './head-option.ts';
import { withHandoff } from './with-handoff.ts';

export const pr = defineCommand({
  name: 'pr',
  summary: 'Push a change and open its pull request, or update the one that it has',
  where: 'files',
  personOnly: true,
  input: z.object({
    change: changeArgument,
    draft: z.boolean().default(false).describe('open it as a draft'),
    base: z.string().min(1).optional().describe("the remote's branch that it is for (default: the change's base)"),
    branch: z.string().min(1).optional().describe('its name on the remote (default: one made from its title)'),
    pushOnly: z.boolean().default(false).describe('push it, and leave the pull request to you'),
    accept: z.boolean().default(false).describe('take it as it is, though it is not ready or fails its check'),
    head: headOption,
  }),
  positional: ['change'],
  async run({ change, accept, head, ...options }, call): Promise<Partial<Change> & PublishReport> {
    const state = await observed(call);
    const request = requireChange(state.board, change);
    const { seq } = request.ticket;
    const record = recordOf(state.history, request);
    if (!record || !isIsolated(request, state))
      throw new UserError(`${seq} is built in your checkout, and has no branch to push.`);
    if (record.merged) throw new UserError(`${seq} is merged already, as ${record.merged.commit.slice(0, 12)}.`);
    if (hasMovedFrom(head, record)) throw new UserError(`Nothing was pushed: ${seq} has changed since you read it.`);
    const wish = { command: 'pr' as const, accept, mustBeBuilt: true };
    const report = await withHandoff(call, { state, request, record }, wish, (it) => publishChange(it, options));
    return { ...(await listChanges(call)).find(({ id }) => id === request.id), ...report };
  },
  print: describePublishing,
});
