import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { execa } from 'execa';
import picomatch from 'picomatch';
import { quote } from 'shlex';
import { LINK_MARK, type Link, type LinkCommand, openLink } from '../../api/link.ts';
import { sshAgentLink } from '../../api/ssh-agent.ts';
import type { HostConfig } from '../../config/schema/hosts.ts';
import { UserError } from '../../support/errors.ts';
import { CONFIG_FILE } from '../../support/project-root.ts';
import { BOOT_SCRIPT, CANARY } from './boot.ts';
import { currentBuild } from './build.ts';
import type { Destination } from './contract.ts';
import { signerFor } from './secret.ts';

/** As much of a project as it takes to reach its hosts. */
interface WithHosts {
  root: string;
  config: { hosts: Record<string, HostConfig> };
}

/** These overrule the person's ssh config. All else in it holds, such as keys, ports and jump hosts. */
const SSH_OPTIONS = [
  // Nobody is there to answer.
  'BatchMode=yes',
  'StrictHostKeyChecking=yes',
  'UpdateHostKeys=no',
  // The host gets no way into this machine, and none of its credentials.
  'ForwardAgent=no',
  'ForwardX11=no',
  'ClearAllForwardings=yes',
  'Tunnel=no',
  'GSSAPIDelegateCredentials=no',
  'PermitLocalCommand=no',
  'RequestTTY=no',
  'RemoteCommand=none',
  // A shared connection that is open is used. One that we began would end with our link.
  'ControlMaster=no',
  'ConnectTimeout=10',
  'ServerAliveInterval=10',
].flatMap((option) => ['-o', option]);

/** Opens a link to one of our processes on a host, and first puts this build there if it is not. */
export async function connect(project: WithHosts, name: string, to: Destination, signal?: AbortSignal): Promise<Link> {
  const command = await linkCommand(project, name, to);
  signal?.throwIfAborted();
  const greet = async (word: string, rest: string): Promise<Buffer> => {
    if (word !== 'install') throw new UserError(whatIsMissing(rest));
    return (await currentBuild()).packed;
  };
  return openLink(command, greet, signal).catch((error) => {
    const [program] = command.words;
    // The shell's own words would not say which machine lacks it.
    if (error.message.endsWith(`${program}: not found`))
      throw new UserError(`the program "${program}" was not found on this machine`);
    if (!/Host key verification failed|Permission denied \(/.test(error.message)) throw error;
    const { ssh = 'HOST' } = hostConfig(project, name);
    throw new UserError(
      `${error.message} agentteam never asks for a password or accepts a key: see that \`ssh ${ssh} true\` works with no question`,
    );
  });
}

export async function linkCommand(project: WithHosts, name: string, to: Destination): Promise<LinkCommand> {
  const { ssh, via = [], path } = hostConfig(project, name);
  const team = `${basename(project.root).replace(/[^\w-]/g, '_')}-${signerFor(project.root)(`team ${name}`).slice(0, 12)}`;
  const words = ['sh', '-c', shellScript(path), 'agentteam', (await currentBuild()).id, team, to];
  if (!ssh) return { words: [...via, ...words], env: { ...process.env, [CANARY]: '1' } };
  // A login shell has the PATH that the person sees there. The words pass through two shells, which may be fish.
  const command = `exec "$SHELL" -lc ${quote(`exec ${words.map(quote).join(' ')}`)}`;
  return { words: ['ssh', ...SSH_OPTIONS, '--', ssh, command], env: await environmentForSsh(project, ssh) };
}

function hostConfig({ config: { hosts } }: WithHosts, name: string): HostConfig {
  const host = Object.hasOwn(hosts, name) && hosts[name];
  if (!host) throw new UserError(`${CONFIG_FILE} no longer has the host ${name}`);
  return host;
}

/** It has no backslash and no line break, about which shells disagree. */
function shellScript(path: string[]): string {
  const folders = path.map((folder) => (folder.startsWith('~/') ? `"$HOME"/${quote(folder.slice(2))}` : quote(folder)));
  const boot = `eval(String(Buffer.from('${Buffer.from(BOOT_SCRIPT).toString('base64')}','base64')))`;
  return [
    ...(folders.length > 0 ? [`export PATH=${folders.join(':')}:"$PATH"`] : []),
    `command -v node >/dev/null && exec node -e "${boot}" "$@"`,
    'echo',
    `echo ${LINK_MARK} missing node $(command -v git >/dev/null || echo git)`,
  ].join('; ');
}

/** No option can take back a `SendEnv` in the person's ssh config, so ssh is not given those variables. */
async function environmentForSsh({ root }: WithHosts, destination: string): Promise<NodeJS.ProcessEnv> {
  const { stdout = '' } = await execa('ssh', ['-G', ...SSH_OPTIONS, '--', destination], {
    stdin: 'ignore',
    reject: false,
  });
  const isSent = picomatch(Array.from(stdout.matchAll(/^sendenv (.+)$/gm), ([, pattern = '']) => pattern));
  const kept = Object.entries(process.env).filter(([name]) => name === 'PATH' || !isSent(name));
  // The agent of the login that started the team may be long gone. It is only used to log in.
  const own = process.env.SSH_AUTH_SOCK;
  return { ...Object.fromEntries(kept), SSH_AUTH_SOCK: own && existsSync(own) ? own : sshAgentLink(root) };
}

function whatIsMissing(report: string): string {
  const found = new Map(report.split(' ').map((item) => [item.split('=')[0], /=([\d.]+)$/.exec(item)?.[1]]));
  const needs = Object.entries({ node: 'Node 20.19', git: 'git 2.31' })
    .filter(([program]) => found.has(program))
    .map(
      ([program, least]) => `${least} or later (${found.get(program) ? `it has ${found.get(program)}` : 'not found'})`,
    );
  return [
    needs.length > 0 &&
      `it needs ${needs.join(' and ')}. Install that there, or name its folder under the host's \`path\``,
    found.has('clearenv') &&
      "its `via` command passes this machine's environment on. Give bwrap `--clearenv`, or end the command with `env -i HOME=… PATH=…`",
  ]
    .filter(Boolean)
    .join('; and ');
}
