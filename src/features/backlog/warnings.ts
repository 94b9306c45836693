import { type Project, roleIds } from '../../config/project.ts';
import { builtInBehind } from '../../config/schema/agents.ts';
import { workflowsOf } from '../../config/solo.ts';
import { formatDuration } from '../../support/amounts.ts';
import { CONFIG_FILE } from '../../support/project-root.ts';
import { rolesFor } from '../../tickets/address.ts';

/** What a person should know before they leave a run alone. */
export function warningsFor(
  project: Project,
  workflow: string,
  { tokens, jobs = 1 }: { tokens?: number; jobs?: number },
): string[] {
  const { config } = project;
  const steps = workflowsOf(project)[workflow]?.steps ?? [];
  const playing = steps.flatMap(({ role }) => (role ? rolesFor(role, roleIds(project)) : []));
  const roles = project.roles.filter(({ id }) => playing.includes(id));
  const isKnown = (agent: string): boolean => builtInBehind(agent, config.agents) !== undefined;
  const names = (some: { id: string }[]): string => some.map(({ id }) => id).join(', ');
  const parks = `After ${formatDuration(config.limits.park_after ?? config.limits.stall)} with no answer, the item is parked.`;

  const asking = roles.filter(({ permissions }) => permissions !== 'bypass');
  const levels = [...new Set(asking.map(({ permissions }) => permissions))].join(', ');
  const approving = [...steps, ...roles].filter(({ approve }) => approve);
  const uncounted = roles.filter(({ agent }) => !isKnown(agent));
  return [
    asking.length > 0 &&
      `${names(asking)} may stop at a dialog and wait for you (permissions: ${levels}). ${parks} To prevent it, list the commands that they need under \`allow\` in ${CONFIG_FILE}, or in a sandbox set \`permissions: bypass\`. Then run \`agentteam reload\`.`,
    approving.length > 0 && `${names(approving)} will wait for your approval. ${parks}`,
    [...steps, ...roles].every(({ check }) => check.length === 0) &&
      `No step has a \`check\`, so items pass on the roles' word alone. Name your test command in ${CONFIG_FILE}.`,
    config.isolation === 'shared' &&
      "The checkout is shared: when a role is at work, edits made in it meanwhile count as the item's, and are committed or rolled back with it.",
    roles.length < jobs &&
      `--jobs is ${jobs}, but only ${names(roles)} can work on items. For more, give a role a \`pool\` in ${CONFIG_FILE}.`,
    tokens !== undefined &&
      uncounted.length > 0 &&
      `The tokens of ${names(uncounted)} are unknown, and do not count towards the limit.`,
  ].filter((warning) => warning !== false);
}
