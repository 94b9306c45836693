import { stepMarkOf } from '../../board/system.ts';
import type { Verifier } from '../../team/live-team.ts';
import { compareWithBase } from './base-check.ts';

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
  async verify(claim) {
    const { team, task, role, rules, round } = claim;
    const results = await team.machineOf(role.host).checkouts.check(role, {
      commands: rules.check,
      // A check runs what the role wrote, so it may call only the commands that the role may.
      env: { ...role.env, AGENTTEAM_ROLE: role.id },
      logName: `${task.id}-${round}`,
    });
    const last = results.at(-1);
    if (!last || last.passed) return results;
    return results.with(-1, await compareWithBase(claim, rules.check.slice(0, results.length), last));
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
