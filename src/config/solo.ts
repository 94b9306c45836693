import { familyOf, rolesFor } from '../tickets/address.ts';
import { type Project, type Role, roleIds } from './project.ts';
import { EXTERNAL } from './schema/external.ts';
import { type Workflow, workflowsSchema } from './schema/workflows.ts';

export const SOLO = 'solo';

/** What people call the role that writes the code. */
const BUILDER = /^(?:DEV|BUILD|CODE|IMPL|ENG|BE$|FE$)/;

const built = new WeakMap<Project, Record<string, Workflow>>();

/** The config's workflows, and `solo` if it has none of that name: one builder, and its check. */
export function workflowsOf(project: Project): Record<string, Workflow> {
  const workflows = built.get(project) ?? { ...soloFor(project), ...project.config.workflows };
  built.set(project, workflows);
  return workflows;
}

function soloFor(project: Project): Record<string, Workflow> {
  const builder = builderOf(project);
  if (!builder) return {};
  const family = familyOf(builder.id);
  const role = builder.pool || rolesFor(family, roleIds(project)).length > 1 ? family : builder.id;
  // Some teams give the check to the builder's step rather than to the role.
  const step = Object.values(project.config.workflows)
    .flatMap(({ steps }) => steps)
    .find((it) => it.role && rolesFor(it.role, [builder.id]).length > 0 && !it.approve && it.check.length > 0);
  const prompt = 'Make this change, and nothing else. Your reply describes it to whoever reviews it: what, and why.';
  const check = builder.check.length > 0 ? [] : (step?.check ?? []);
  return workflowsSchema.parse({
    [SOLO]: { description: 'One builder, and the check.', steps: [{ id: 'build', role, prompt, check }] },
  });
}

/** The role that looks most like one that writes code. Each sign outweighs all those after it. */
function builderOf({ roles }: Project): Role | undefined {
  const scoreOf = (role: Role): number =>
    [
      role.owns?.length !== 0,
      !role.approve,
      role.agent !== EXTERNAL,
      role.pool !== undefined,
      BUILDER.test(familyOf(role.id)),
      role.owns === undefined,
      role.check.length > 0,
      role !== roles[0],
    ].reduce((score, sign) => score * 2 + Number(sign), 0);
  return roles.toSorted((a, b) => scoreOf(b) - scoreOf(a))[0];
}
