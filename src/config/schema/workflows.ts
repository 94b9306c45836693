import * as z from 'zod';
import { suggest } from '../../support/text.ts';
import { rolesFor } from '../../tickets/address.ts';
import { ruleKeys } from './rules.ts';
import { type Complain, strings } from './values.ts';

const step = z.strictObject({
  id: z
    .string()
    .regex(/^[A-Za-z][\w-]*$/, 'use letters, digits and hyphens, such as code-review')
    .describe('The name of the step'),
  role: z.string().optional().describe('Who does it. A step with no role is an approval, a merge or a pull request'),
  prompt: z.string().optional().describe('What its ticket asks for, beside the request'),
  needs: strings.optional().describe('The steps that must pass first. The step before it when absent'),
  reads: strings.optional().describe('The steps whose replies its ticket links to. Its needs when absent'),
  when: z
    .union([z.literal(true), strings])
    .optional()
    .describe(
      "Leave it out unless the request's category, or the steps of the reply before it, names it or one of these words",
    ),
  on_fail: strings.default([]).describe('The steps that a failure goes back to. With none, the run fails'),
  summary: z
    .boolean()
    .default(false)
    .describe('Its reply is the summary that the person reads. A role that wrote it is not woken to write another'),
  merge: z.boolean().default(false).describe("Merge the change's branch into yours"),
  squash: z.boolean().default(false).describe('With `merge`: land it as one commit'),
  on_conflict: strings
    .default([])
    .describe(
      'With `merge`: the steps that it goes back to if it conflicts, or the result fails a check. With none, the run fails',
    ),
  pr: z
    .boolean()
    .default(false)
    .describe('Push the change and open its pull request. In a run that a role started, it always needs approval'),
  draft: z.boolean().default(false).describe('With `pr`: open it as a draft'),
  ...ruleKeys,
});

const workflow = z
  .strictObject({
    description: z.string().optional().describe('What it is for, as the lead is told'),
    steps: z.array(step).min(1, 'give it at least one step').describe('The steps, in order'),
  })
  .transform(({ description, steps }) => ({
    description,
    steps: steps.map((it, index) => ({
      ...it,
      needs:
        it.needs ??
        steps
          .slice(0, index)
          .slice(-1)
          .map(({ id }) => id),
    })),
  }));

export const workflowsSchema = z
  .record(z.string(), workflow)
  .default({})
  .describe('Fixed sequences of steps by name, for `agentteam start`');

export type Workflow = z.output<typeof workflow>;
export type Step = Workflow['steps'][number];

/** The ids of every step that must come before this one. */
export function stepsBefore({ steps }: Workflow, id: string): Set<string> {
  const before = new Set(steps.find((it) => it.id === id)?.needs);
  for (const known of before) for (const need of steps.find((it) => it.id === known)?.needs ?? []) before.add(need);
  return before;
}

export function checkWorkflows(workflows: Record<string, Workflow>, roles: string[], complain: Complain): void {
  for (const [name, flow] of Object.entries(workflows)) {
    const ids = flow.steps.map(({ id }) => id);
    flow.steps.forEach((it, index) => {
      const fault = (key: string, message: string): void => complain(['workflows', name, 'steps', index, key], message);
      const before = stepsBefore(flow, it.id);
      if (ids.indexOf(it.id) !== index) fault('id', `there are two steps named ${it.id}`);
      if (before.has(it.id)) fault('needs', `${it.id} waits for itself, in a cycle through ${[...before].join(', ')}`);
      checkPerformer(it, roles, fault);
      for (const key of ['needs', 'reads', 'on_fail', 'on_conflict'] as const) {
        for (const other of it[key] ?? []) {
          const retry = key === 'on_fail' && other === it.id;
          if (!ids.includes(other)) fault(key, `there is no step ${other}. ${suggest(other, ids)}`);
          else if (!before.has(other) && !retry) fault(key, `${other} does not come before ${it.id}; add it to needs`);
        }
      }
    });
  }
}

function checkPerformer(it: Step, roles: string[], fault: (key: string, message: string) => void): void {
  if (!it.merge && (it.squash || it.on_conflict.length > 0))
    fault(it.squash ? 'squash' : 'on_conflict', 'this is for a step with `merge: true`');
  if (it.draft && !it.pr) fault('draft', 'this is for a step with `pr: true`');
  if (it.merge && it.pr) fault('pr', 'a step either merges or opens a pull request');
  if (it.role === undefined) {
    if (!it.approve && !it.merge && !it.pr)
      fault('id', 'a step needs a role, `approve: true`, `merge: true` or `pr: true`');
    if (it.check.length > 0) fault('check', 'a check runs when a role is done, so this step needs a role');
  } else if (it.merge) {
    fault('merge', 'agentteam does the merge itself, so this step takes no role');
  } else if (it.pr) {
    fault('pr', 'agentteam opens the pull request itself, so this step takes no role');
  } else if (rolesFor(it.role, roles).length === 0) {
    fault('role', `there is no role ${it.role}. ${suggest(it.role, roles)}`);
  }
}
