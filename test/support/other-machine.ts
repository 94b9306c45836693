import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { connect, createServer, type Socket } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';

/** The home folder, as the machine itself sees it. */
export const FAR_HOME = '/home/far';

/** Joins two addresses, each a port on loopback or a Unix socket. */
const BRIDGE = `const net = require('node:net');
const at = (it) => (/^\\d+$/.test(it) ? { port: Number(it), host: '127.0.0.1', noDelay: true } : { path: it });
const [from, to] = process.argv.slice(2);
net.createServer({ noDelay: true }, (near) => {
  const far = net.connect(at(to));
  for (const end of [near, far]) end.on('error', () => {}).on('close', () => (near.destroy(), far.destroy()));
  near.pipe(far).pipe(near);
}).listen(at(from));`;

const FAKETIME = readdirSync('/usr/lib')
  .map((folder) => `/usr/lib/${folder}/faketime/libfaketime.so.1`)
  .find((file) => existsSync(file));

/** What bwrap must be given for a system with nothing of this machine's but its programs. */
export const BARE_SYSTEM = [
  ...['--ro-bind', '/usr', '/usr', '--tmpfs', '/usr/local', '--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp'],
  ...['bin', 'sbin', 'lib', 'lib64'].flatMap((folder) => ['--symlink', `usr/${folder}`, `/${folder}`]),
  ...['--ro-bind', '/etc/alternatives', '/etc/alternatives', '--ro-bind', process.execPath, '/opt/node/node'],
];

interface Options {
  /** Set by its `~/.profile`. */
  env?: Record<string, string>;
  /** Folders of this machine that it can read, at the same paths. */
  shares?: string[];
  /** A port on this machine's loopback, which it gets on its own. */
  port?: number;
  /** Faking the clock slows each look at it. */
  clockAhead?: boolean;
}

/**
 * A real sshd in network, mount and process namespaces of its own, with another home folder and a clock an hour ahead.
 * The only way in is a link through this process, which can be cut. `ssh NAME` reaches it with the config in `folder`.
 */
export async function startOtherMachine(
  folder: string,
  name: string,
  { env = {}, shares = [], port, clockAhead = true }: Options = {},
) {
  if (!FAKETIME) throw new Error('libfaketime is not installed.');
  const base = join(folder, name);
  const [home, etc, wire] = ['home', 'etc', 'wire'].map((it) => join(base, it));
  for (const it of [home, etc, wire, join(home, 'scripts'), join(folder, 'ssh.d')]) mkdirSync(it, { recursive: true });
  for (const key of [join(etc, 'host'), join(base, 'login')])
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  copyFileSync(join(base, 'login.pub'), join(etc, 'authorized'));
  copyFileSync(new URL('agent.mjs', import.meta.url), join(home, 'agent.mjs'));
  const { username, uid, gid } = userInfo();
  const variables = { SCRIPT_DIR: `${FAR_HOME}/scripts`, LANG: 'C.UTF-8', PATH: '/opt/node:/usr/bin:/bin', ...env };
  const files = {
    [join(etc, 'passwd')]: `${username}:*:${uid}:${gid}::${FAR_HOME}:/bin/bash\nsshd:*:999:999::/run/sshd:/bin/false\n`,
    [join(etc, 'bridge.cjs')]: BRIDGE,
    [join(etc, 'sshd_config')]: [
      'ListenAddress 127.0.0.1:2222',
      'HostKey /etc/host',
      'AuthorizedKeysFile /etc/authorized',
      'StrictModes no',
      'PidFile none',
      'AcceptEnv *',
      clockAhead ? `SetEnv LD_PRELOAD=${FAKETIME} FAKETIME=+1h FAKETIME_DONT_FAKE_MONOTONIC=1` : '',
    ].join('\n'),
    [join(home, '.profile')]: `echo Welcome to ${name}\n${Object.entries(variables)
      .map(([key, value]) => `export ${key}='${value}'\n`)
      .join('')}`,
  };
  for (const [path, text] of Object.entries(files)) writeFileSync(path, text);

  let machine: ReturnType<typeof spawn>;
  const boot = async () => {
    rmSync(join(wire, 'ssh'), { force: true });
    const bridges = [['/wire/ssh', 2222], ...(port ? [[port, '/wire/port']] : [])];
    const script = `${bridges.map(([from, to]) => `/opt/node/node /etc/bridge.cjs ${from} ${to} &`).join(' ')} until [ -S /wire/ssh ]; do sleep 0.05; done; exec /usr/sbin/sshd -D -e -f /etc/sshd_config`;
    machine = spawn(
      'bwrap',
      [
        ...[
          '--unshare-net',
          '--unshare-pid',
          '--unshare-ipc',
          '--die-with-parent',
          '--clearenv',
          '--bind',
          etc,
          '/etc',
          ...BARE_SYSTEM,
        ],
        ...['--dir', '/run/sshd', '--bind', home, FAR_HOME, '--bind', wire, '/wire'],
        ...shares.flatMap((share) => ['--ro-bind', share, share]),
        ...['/bin/sh', '-c', script],
      ],
      { stdio: ['ignore', 'ignore', 'pipe'] },
    );
    let log = '';
    await new Promise((resolve, reject) => {
      machine.stderr.on('data', (text) => {
        log += text;
        if (log.includes('Server listening')) resolve(null);
      });
      machine.on('exit', () => reject(new Error(`sshd did not start: ${log}`)));
    });
  };
  const halt = async () => {
    if (machine.exitCode !== null || machine.signalCode !== null) return;
    machine.kill('SIGKILL');
    await once(machine, 'close');
  };
  await boot();

  let state: 'up' | 'down' | 'silent' = 'up';
  const pairs = new Set<Socket[]>();
  const splice = (near: Socket, far: Socket) => {
    const close = () => {
      if (state !== 'silent') for (const end of [near, far]) end.destroy();
    };
    for (const end of [near, far]) end.on('error', () => {}).on('close', close);
    near.pipe(far).pipe(near);
  };
  const link = createServer({ noDelay: true }, (near) => {
    if (state !== 'up') return near.destroy();
    const far = connect(join(wire, 'ssh'));
    pairs.add([near, far]);
    splice(near, far);
  });
  await once(link.listen(0, '127.0.0.1'), 'listening');
  const outward = createServer((near) => splice(near, connect(port, '127.0.0.1')));
  if (port) outward.listen(join(wire, 'port'));

  const known = join(base, 'known_hosts');
  writeFileSync(known, `${name} ${readFileSync(join(etc, 'host.pub'), 'utf8')}`);
  const settings = [
    'HostName 127.0.0.1',
    `Port ${link.address().port}`,
    `HostKeyAlias ${name}`,
    `UserKnownHostsFile ${known}`,
    `IdentityFile ${join(base, 'login')}`,
    'IdentitiesOnly yes',
    // All that agentteam must overrule.
    'ForwardAgent yes',
    'SendEnv LOCAL_*',
    'StrictHostKeyChecking accept-new',
  ];
  writeFileSync(join(folder, 'ssh.d', name), `Host ${name}\n${settings.join('\n')}\n`);
  writeFileSync(join(folder, 'ssh_config'), `Include ${join(folder, 'ssh.d')}/*\n`);

  const cut = () => {
    state = 'down';
    for (const end of [...pairs].flat()) end.destroy();
    pairs.clear();
  };
  return {
    home,
    known,
    cut,
    /** Drops all that is sent, and tells neither end. */
    goSilent() {
      state = 'silent';
      for (const end of [...pairs].flat()) end.unpipe().resume();
      pairs.clear();
    },
    mend() {
      state = 'up';
    },
    async reboot() {
      await halt();
      await boot();
    },
    /** The command lines of all that a login has left running there. */
    processes(): string[] {
      const inside = (pid: string) => readlinkSync(`/proc/${pid}/ns/pid`);
      const [init] = readFileSync(`/proc/${machine.pid}/task/${machine.pid}/children`, 'utf8').split(' ');
      return readdirSync('/proc').flatMap((pid) => {
        try {
          const command =
            inside(pid) === inside(init) ? readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ') : '';
          return !command || /sshd|bridge\.cjs/.test(command) ? [] : command.slice(0, 200);
        } catch {
          return [];
        }
      });
    },
    async stop() {
      cut();
      link.close();
      outward.close();
      await halt();
    },
  };
}

/** Puts into `bin` an `ssh` that knows only these machines. OpenSSH finds the user's own config whatever HOME says. */
export function installSsh(folder: string, bin: string) {
  const ssh = join(bin, 'ssh');
  rmSync(ssh, { force: true });
  writeFileSync(ssh, `#!/bin/sh\nexec /usr/bin/ssh -F '${join(folder, 'ssh_config')}' "$@"\n`, { mode: 0o755 });
}
