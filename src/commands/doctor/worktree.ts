import type { Project } from '../../config/project.ts';
import { messageOf } from '../../support/errors.ts';
import { rolesFor } from '../../tickets/address.ts';
import { type Check, tryCommands, tryOnHost } from '../trial.ts';
import type { Finding } from './doctor.ts';

const EXCERPT_LINES = 10;

/**
 * Finds out now whether a builder's worktree can be prepared, and whether untouched code passes its checks there. It is
 * about the roles of one host, or else those of this machine.
 */
export async function checkWorktree(project: Project, host?: string): Promise<Finding[]> {
  const { isolation, setup } = project.config;
  const roles = project.roles.filter((role) => role.host === host);
  if (isolation !== 'worktree' || roles.length === 0) return [];
  const checks = checksOf({ ...project, roles });
  const place = host ? `a worktree on ${host}` : 'a new worktree';
  if (process.stderr.isTTY && setup.length + checks.length > 0)
    process.stderr.write(`Running setup and check in ${place}.${host ? '' : ' Ctrl-C skips this.'}\n`);
  const trial = await (host ? tryOnHost(project, host, checks) : tryCommands(project, checks)).catch(messageOf);
  if (typeof trial === 'string') return [{ check: 'setup', result: 'failed', detail: trial }];
  if (trial.skipped)
    return [{ check: 'setup', result: 'warning', detail: 'Setup and check were not tried to the end.' }];
  if (trial.setupFault) return [{ check: 'setup', result: 'failed', detail: trial.setupFault }];

  const hint = setup.length === 0 ? ' There is no `setup`: does it need one, such as `npm ci`?' : '';
  const made =
    setup.length > 0
      ? `${setup.map((command) => `\`${command}\``).join(' and ')} ran in ${place}`
      : `a worktree can be made${host ? ` on ${host}` : ''}, and there is no setup to run`;
  return [
    { check: 'setup', result: 'ok', detail: made },
    ...trial.results.map(({ name, passed, detail = '', log }): Finding => {
      if (passed) return { check: 'check', result: 'ok', detail: `\`${name}\` passes in ${place}` };
      const excerpt = detail.split('\n').filter(Boolean).slice(0, EXCERPT_LINES);
      const lines = [`\`${name}\` fails in ${place}, before any work.${hint}`, ...excerpt, `See ${log}`];
      return { check: 'check', result: 'failed', detail: lines.join('\n') };
    }),
  ];
}

/** Each list of commands that a task may have to pass, once. */
function checksOf({ roles, config }: Project): Check[] {
  const steps = Object.values(config.workflows).flatMap((workflow) => workflow.steps);
  const all = roles.flatMap(({ id, check, env }) => {
    const own = steps.filter(({ role }) => role && rolesFor(role, [id]).length > 0);
    return [[], ...own.map((step) => step.check)].map((more) => ({ commands: [...new Set([...check, ...more])], env }));
  });
  const distinct = new Map(all.map((check) => [check.commands.join('\n'), check]));
  return [...distinct.values()].filter(({ commands }) => commands.length > 0);
}
