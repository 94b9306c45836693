import { join, relative } from 'node:path';
import { stepMarkOf } from '../../board/system.ts';
import type { CheckResult, Verifier } from '../../team/live-team.ts';

/** A step passes only on a reply that says so. */
const verdict: Verifier = {
  applies: (_rules, _project, task) => stepMarkOf(task) !== null,
  async verify({ reply, task }) {
    if (reply !== task && reply.verdict !== null) return [];
    return [
      {
        name: 'verdict',
        passed: false,
        detail: 'You gave no verdict. Reply with `--verdict pass` or `--verdict fail`.',
      },
    ];
  },
};

const sections: Verifier = {
  applies: (rules) => rules.sections.length > 0,
  async verify({ reply, task, rules }) {
    const missing = rules.sections.filter((name) => reply === task || !hasSection(reply.ticket.body, name));
    const detail = `Your reply lacks ${missing.map((name) => `\`## ${name}\``).join(', ')}. Send the whole report again with them.`;
    return [{ name: 'sections', passed: missing.length === 0, ...(missing.length > 0 && { detail }) }];
  },
};

const commands: Verifier = {
  applies: (rules) => rules.check.length > 0,
  async verify({ team, project, task, role, rules, round }) {
    const results: CheckResult[] = [];
    for (const [index, command] of rules.check.entries()) {
      const log = join(project.workspace.logs, 'checks', `${task.id}-${round}-${index + 1}.log`);
      // CI keeps test runners from watching. A check runs what the role wrote, so it gets no more say than the role has.
      const env = { CI: '1', ...role.env, AGENTTEAM_ROLE: role.id };
      const { failure, tail } = await team.runShell({
        command,
        cwd: role.folder,
        env,
        log,
        timeout: project.config.limits.check,
      });
      const detail =
        failure && `It failed: ${failure}.${tail && ` The end of its output:\n\n${tail.replace(/^/gm, '    ')}`}`;
      results.push({ name: command, passed: !failure, log: relative(project.root, log), ...(detail && { detail }) });
      if (failure) break;
    }
    return results;
  },
};

/** In the order in which they run: the cheap ones first. The first failure ends the round. */
export const VERIFIERS: Verifier[] = [verdict, sections, commands];

/** A heading, or a bold label at the start of a line, that begins with the name. */
export function hasSection(body: string, name: string): boolean {
  const labels = body.matchAll(/^[ \t]{0,3}(?:#{1,6}[ \t]|(?:[-*] )?\*\*)[^\p{L}\n]{0,12}(.*)$/gmu);
  const wanted = name.trim().toLowerCase();
  return [...labels].some(
    ([, label = '']) => label.toLowerCase().startsWith(wanted) && !/^[a-z]/i.test(label.slice(wanted.length)),
  );
}
