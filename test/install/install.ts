import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { REPOSITORY } from '../support/sandbox.ts';
import { scratch } from '../support/scratch.ts';

/** The one at hand, and the first that runs no install scripts and fetches nothing from git unless it is told to. */
export const NPMS = ['npm', 'npm@12.2.3'];

export async function install(npm: string, ...args: string[]) {
  const prefix = scratch();
  const words = ['install', '--global', '--prefer-offline', '--prefix', prefix, ...args];
  if (npm === 'npm') {
    await execa('npm', words, { cwd: prefix });
  } else {
    const tools = scratch();
    // `test/real-agents/install.sh` puts a Node there if the one at hand is too old for this npm.
    const env = { PATH: `${join(REPOSITORY, 'test/real-agents/clis/node/bin')}:${process.env.PATH}` };
    await execa('npm', ['install', '--prefer-offline', '--prefix', tools, npm], { cwd: tools, env });
    await execa(join(tools, 'node_modules/.bin/npm'), words, { cwd: prefix, env });
  }
  return {
    command: [join(prefix, 'bin/agentteam')],
    compiled: existsSync(join(prefix, 'lib/node_modules/agentteam/dist')),
  };
}
