import * as z from 'zod';
import { columns } from '../../support/columns.ts';
import { inert, plural } from '../../support/text.ts';
import { defineCommand } from '../../team/command.ts';
import { checkHosts } from './hosts.ts';

export interface Finding {
  /** What was looked at: `node`, `pty`, `git`, `config`, `folders`, `setup`, `check`, `host NAME`, an agent, or a role. */
  check: string;
  result: 'ok' | 'warning' | 'failed';
  detail: string;
  /** For a role, the state that was read from its agent. */
  state?: string;
  /** For a role that is not at rest, the last lines on its screen. */
  screen?: string[];
}

export const doctor = defineCommand({
  name: 'doctor',
  summary: "Check this machine, the config, each role's agent, and setup and check in a worktree",
  where: 'anywhere',
  input: z.object({
    prompt: z.boolean().default(false).describe('also send each agent one short prompt, which costs tokens'),
  }),
  async run({ prompt }, { cwd }): Promise<Finding[]> {
    const [machine, roles, worktree] = await Promise.all([
      import('./machine.ts'),
      import('./roles.ts'),
      import('./worktree.ts'),
    ]);
    const basics = await machine.checkMachine();
    const { project, findings } = await machine.checkProject(cwd);
    const sound = project && [...basics, ...findings].every(({ result }) => result !== 'failed');
    if (sound) findings.push(...(await checkHosts(project)));
    if (sound) findings.push(...(await (await import('./versions.ts')).checkVersions(project)));
    if (sound) findings.push(...roles.checkSettings(project), ...(await roles.checkRoles(project, prompt)));
    if (sound) findings.push(...(await worktree.checkWorktree(project)));
    return [...basics, ...findings];
  },
  print(findings) {
    const rows = findings.flatMap(({ check, result, detail, screen = [] }) => {
      const [first = '', ...rest] = inert([detail, ...screen.map((line) => `| ${line}`)].join('\n')).split('\n');
      return [[result, check, first], ...rest.map((line) => ['', '', line])];
    });
    const problems = findings.filter(({ result }) => result !== 'ok').length;
    return `${columns(rows)}\n\n${problems > 0 ? `${plural(problems, 'thing')} to look at.` : 'All is well.'}`;
  },
  failed: (findings) => findings.some(({ result }) => result === 'failed'),
});
