import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa, execaSync } from 'execa';
import { createWhole } from '../../src/support/files.ts';
import { SCRIPTED_AGENT, scriptedRole } from '../support/role.ts';

const PROGRAM = fileURLToPath(new URL('../../bin/agentteam.js', import.meta.url));

export type BenchTeam = ReturnType<typeof benchTeam>;

/** A team of scripted agents in a new repository, which has these files as its first commit. */
export function benchTeam(base: string, name: string, config: object, files: Record<string, string> = {}) {
  const [root, scripts] = [join(base, name), join(base, `${name}-scripts`)];
  mkdirSync(scripts);
  const settings = JSON.stringify({ agent: 'scripted', agents: { scripted: SCRIPTED_AGENT }, ...config });
  for (const [file, text] of Object.entries({ '.agentteamrc': settings, ...files }))
    createWhole(join(root, file), text);
  const env = {
    PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
    HOME: base,
    SCRIPT_DIR: scripts,
    AGENTTEAM_RUNTIME_DIR: join(base, 'run'),
  };
  const options = { cwd: root, env, extendEnv: false };
  const identity = ['-c', 'user.name=Person', '-c', 'user.email=person@example.com'];
  for (const args of ['init -q -b main', 'add -A', 'commit -qm First'])
    execaSync('git', [...identity, ...args.split(' ')], options);
  const cliAs = (role: string, ...args: string[]) =>
    execa(process.execPath, [PROGRAM, ...args], { ...options, env: { ...env, AGENTTEAM_ROLE: role } });
  const jsonAs = async (role: string, ...args: string[]) => JSON.parse((await cliAs(role, ...args, '--json')).stdout);
  return {
    root,
    env,
    cli: (...args: string[]) => cliAs('', ...args),
    json: (...args: string[]) => jsonAs('', ...args),
    jsonAs,
    role: (id: string) => scriptedRole(scripts, id),
  };
}
