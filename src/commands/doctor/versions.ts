import { execa } from 'execa';
import type { Profile } from '../../agents/profile.ts';
import { profileFor } from '../../agents/registry.ts';
import type { Project, Role } from '../../config/project.ts';
import type { Finding } from './doctor.ts';

const TIMEOUT_MS = 30_000;

export function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}

/** Compares the version of each agent that the team uses with those that its profile was tested with. */
export async function checkVersions({ root, roles, config }: Project): Promise<Finding[]> {
  const users = new Map<string, Role>();
  for (const role of roles.filter(({ host }) => !host).toReversed()) {
    for (const agent of [role.fallback, role.agent]) if (agent) users.set(agent, role);
  }
  const findings: Finding[] = [];
  for (const [agent, { env }] of [...users].sort(([a], [b]) => a.localeCompare(b))) {
    const profile = profileFor(agent, config.agents);
    const [program, ...args] = profile.command;
    if (!program || !profile.versions.tested?.length) continue;
    const options = { cwd: root, env, stdin: 'ignore', timeout: TIMEOUT_MS, reject: false } as const;
    const { code, stdout } = await execa(program, [...args, '--version'], options);
    // The role's own finding says that it is missing, and how to get it.
    if (code !== 'ENOENT') findings.push({ check: agent, ...judge(/\d+\.\d+\.\d+/.exec(stdout)?.[0], profile) });
  }
  return findings;
}

function judge(version: string | undefined, { versions, install }: Profile): Pick<Finding, 'result' | 'detail'> {
  const { tested = [], unsupported = {} } = versions;
  const [oldest = '', newest = oldest] = [tested[0], tested.at(-1)];
  const known = `tested: ${tested.join(', ')}`;
  const advice = install ? `. Install the newest with: ${install}` : '';
  if (!version) return { result: 'warning', detail: `it does not say its version (${known})${advice}` };
  const why = Object.entries(unsupported).find(([pattern, text]) => text && new RegExp(pattern).test(version))?.[1];
  if (why) return { result: 'failed', detail: `${version}: ${why}${advice}` };
  if (isOlder(version, oldest)) return { result: 'warning', detail: `${version} is older than any ${known}${advice}` };
  // They change weekly, so this is the usual case. Whether its screen can be read shows in the role's finding.
  if (isOlder(newest, version)) return { result: 'ok', detail: `${version} is newer than any ${known}` };
  return { result: 'ok', detail: `${version} (${known})` };
}
