import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { initRepository } from '../git/repository.ts';
import { playingRoles } from '../git/team.ts';
import { FAR_AGENT, teamWithHosts } from '../hosts/team.ts';
import { BARE_SYSTEM, FAR_HOME } from '../support/other-machine.ts';
import { scriptedRole } from '../support/role.ts';
import { REPOSITORY } from '../support/sandbox.ts';
import { scratch, writeFiles } from '../support/scratch.ts';
import { makeTeam } from '../support/team.ts';

const DEV = { agent: 'far', host: 'big' };

test('a change is built, checked and merged on a host, which gets nothing else of this machine', async () => {
  const team = await teamWithHosts({
    roles: {
      DEV01: { ...DEV, check: 'echo "checked in $HOME" | tee -a ~/checks && test -f made.txt && test -f installed' },
    },
    config: { setup: 'cat .env > installed', copy: '.env*' },
    files: {
      '.gitignore': '.env\nsecret\ninstalled\n',
      '.env': 'KEY=copied\n',
      secret: 'not copied\n',
      'old.txt': 'old\n',
    },
    env: { LOCAL_TOKEN: 'stays here', SSH_AUTH_SOCK: '/dev/null' },
  });
  const { big } = team.machines;
  const dev = team.far('DEV01');
  const change = await team.json('do', 'Make a file');
  const [file] = /ai_team\S+\.md/.exec(await dev.waitForPrompt('SYSTEM-to-DEV01'));
  const number = /\d{8}-(\d+)/.exec(file)[1];

  expect((await dev.run(`cat ${file}`)).output).toContain('Make a file');
  expect((await dev.run('cat installed old.txt; ls secret')).output).toMatch(/^KEY=copied\nold\nls: .*No such file/);
  expect((await dev.run(`ls ${team.root}`)).status).not.toBe(0);
  expect(Number((await dev.run('node -p "Date.now()"')).output) - Date.now()).toBeGreaterThan(3_500_000);
  const env = dev.values('env').at(-1);
  expect(JSON.stringify(env)).not.toMatch(new RegExp(`stays here|${team.base}`));
  expect((await dev.run('test -e "$SSH_AUTH_SOCK"')).status).toBe(1);

  const screen = await team.attach();
  await screen.waitFor('agent DEV01');
  await screen.press('h', 'é');
  await screen.waitFor('> hé');
  await screen.press('C-u');

  await dev.run('echo made > made.txt && rm old.txt && git status --short > ~/status');
  expect(readFileSync(join(big.home, 'status'), 'utf8')).toBe(' D old.txt\n?? made.txt\n');
  expect((await dev.run(`agentteam diff ${number}`)).output).toContain('+made');
  expect((await dev.run('agentteam status')).output).toMatch(/DEV01 +far on big/);
  const refused = await dev.run(`agentteam reply ${number}`);
  expect(refused).toMatchObject({ status: 2, output: expect.stringContaining('needs --verdict') });
  const replied = await dev.run(
    `echo Made it > ~/report.md && agentteam reply ${number} --verdict pass --body-file ~/report.md`,
  );
  expect(replied).toMatchObject({ status: 0 });
  expect((await dev.run(`cat ${replied.output.split('\n')[0]}`)).output).toContain('Made it');
  await team.waitForChange(change.id, 'ready');
  const [{ log }] = team.journal().findLast(({ type }) => type === 'checked').results;
  expect(team.read(log)).toBe(`checked in ${FAR_HOME}\n`);

  const asked = await team.cli(['try', change.id, '--', 'true']);
  expect(asked).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('was built on big') });

  expect((await team.cli(['down'])).exitCode).toBe(0);
  await expect.poll(big.processes).toEqual([]);
  // The base has moved, so the merged result is checked, and with no team.
  writeFiles(team.root, { 'mine.txt': 'mine\n' });
  team.git('add', 'mine.txt');
  team.git('commit', '-qm', 'Mine');
  expect(await team.json('merge', change.id)).toMatchObject({ checked: [expect.any(String)] });
  expect(readFileSync(join(big.home, 'checks'), 'utf8')).toBe(`checked in ${FAR_HOME}\n`.repeat(2));
  expect(existsSync(join(team.home, 'checks'))).toBe(false);
  expect(team.git('ls-files', '*.txt', '.env', 'installed')).toBe('made.txt\nmine.txt');
  await expect.poll(big.processes).toEqual([]);
});

test('a role on a host speaks only for itself, and its code runs here only once the person allows it', async () => {
  const team = await teamWithHosts({
    roles: { DEV01: DEV, DEV02: {}, QA01: { check: 'touch ~/checked-here' } },
    config: {
      workflows: {
        feature: {
          steps: [
            { id: 'build', role: 'DEV01' },
            { id: 'test', role: 'QA01' },
          ],
        },
      },
    },
  });
  const dev = team.far('DEV01');
  await team.json('up');
  await team.command('pause', { role: 'DEV01' });
  const others = team.drop('ADMIN', 'DEV', 'For a colleague');
  await team.role('DEV02').waitForPrompt(others.id);
  await team.command('resume', { role: 'DEV01' });
  const change = await team.json('do', 'Make a file', '--workflow', 'feature');
  await dev.waitForPrompt('SYSTEM-to-DEV01');
  const tickets = () => readdirSync(join(team.root, 'ai_team/tasks'));
  const before = tickets();

  const refusals = {
    'agentteam reply 001 --verdict pass': 'has not been given to DEV01',
    'agentteam send DEV01 More --parent 001': 'has not been given to DEV01',
    'AGENTTEAM_ROLE=DEV02 agentteam reply 001 --verdict pass': 'DEV02 is no role of big',
    'AGENTTEAM_ROLE=ADMIN agentteam send DEV02 Hello': 'ADMIN is no role of big',
    'agentteam cancel 001': 'Only its sender or the person',
    'agentteam tickets --dir /': 'cannot give',
    'agentteam remember Anything': 'cannot run',
  };
  for (const [command, refusal] of Object.entries(refusals))
    expect(await dev.run(command)).toMatchObject({ status: 1, output: expect.stringContaining(refusal) });
  expect(tickets()).toEqual(before);
  expect((await dev.run('ls ai_team/tasks')).output).not.toContain(others.id);

  // A reply that is written by hand goes through too, less the front matter that is not the role's to give.
  const step = tickets().find((name) => name.includes('SYSTEM-to-DEV01'));
  const reply = `ai_team/tasks/${step.replace('SYSTEM-to-DEV01', 'DEV01-to-SYSTEM')}`;
  await dev.run(
    `echo made > made.txt; printf -- '---\\nverdict: pass\\nwritten_by: ADMIN\\n---\\n# Done\\nBy hand\\n' > ${reply}`,
  );
  const held = await team.find(({ to }) => to === 'QA01', 'the next step');
  expect(team.read(reply)).toContain('By hand');
  expect(team.read(reply)).not.toContain('written_by');

  expect(await team.waitForReason(held, 'untrusted')).toContain('would run code from big on this machine');
  await team.waitForChange(change.id, 'waiting');
  expect(existsSync(join(team.folderOf('QA01'), 'made.txt'))).toBe(false);
  await team.command('release', { ticket: held.id });
  await team.waitForReceipt(held);
  expect(team.read('made.txt', 'QA01')).toBe('made\n');
  team.answer(held);
  await team.waitForChange(change.id, 'ready');
  expect(existsSync(join(team.home, 'checked-here'))).toBe(true);
  expect((await team.cli(['try', change.id, '--yes', '--', 'cat', 'made.txt'])).stdout).toBe('made');
});

test('a failed check and a conflict go back to the role there, and files that only this machine ignores stay there', async () => {
  const team = await teamWithHosts({
    roles: { DEV01: { ...DEV, check: 'grep fixed shared.txt' } },
    files: { 'shared.txt': 'first\n' },
  });
  writeFiles(team.root, { '.git/info/exclude': 'notes.local\n' });
  const dev = team.far('DEV01');
  const answer = async (count: number, command: string) => {
    await expect.poll(() => dev.prompts.length).toBe(count);
    const [number] = /(?<=\d{8}-)\d+/.exec(dev.prompts.at(-1));
    const { output, status } = await dev.run(`${command} && agentteam reply ${number} --verdict pass`);
    expect(status, output).toBe(0);
    return output;
  };
  const change = await team.json('do', 'Fix it');
  await answer(
    1,
    'echo mine > notes.local && echo wrong > shared.txt && git -c user.name=A -c user.email=a@b commit -qam Own',
  );
  expect(await answer(2, 'cat notes.local ai_team/patrol_logs/checks/*-1-1.log && echo fixed > shared.txt')).toContain(
    'mine',
  );
  await team.waitForChange(change.id, 'ready');

  writeFiles(team.root, { 'shared.txt': 'theirs\n' });
  team.git('commit', '-qam', 'Theirs');
  expect((await team.cli(['merge', change.id])).stderr).toContain('has gone back to its builder');
  expect(await answer(3, 'cat shared.txt notes.local && echo fixed theirs > shared.txt')).toMatch(
    /<{7}[\s\S]*theirs[\s\S]*mine/,
  );
  await team.waitForChange(change.id, 'ready');
  await team.json('merge', change.id);
  expect(team.read('shared.txt')).toBe('fixed theirs\n');
  expect(team.git('ls-files', 'notes.local')).toBe('');
});

test('doctor says in one message what each host lacks, and no host key is accepted', async () => {
  const bare = [
    'bwrap',
    '--unshare-all',
    '--clearenv',
    ...BARE_SYSTEM,
    '--tmpfs',
    FAR_HOME,
    '--setenv',
    'HOME',
    FAR_HOME,
  ];
  const hosts = {
    big: { ssh: 'big' },
    sound: { ssh: 'big' },
    stranger: { ssh: 'stranger' },
    empty: {
      via: [
        ...bare,
        '--tmpfs',
        '/usr/bin',
        '--ro-bind',
        '/usr/bin/dash',
        '/usr/bin/sh',
        '--setenv',
        'PATH',
        '/usr/bin',
      ],
    },
    leaky: { via: bare.filter((word) => word !== '--clearenv'), path: '/opt/node' },
  };
  const team = await teamWithHosts(
    {
      roles: {
        DEV: { agent: 'far', pool: 5, host: Object.keys(hosts), check: 'test -d ~/scripts' },
        QA01: { agent: 'absent', host: 'big' },
      },
      config: { hosts, agents: { far: FAR_AGENT, absent: { command: 'no-such-agent' } } },
    },
    ['big', 'stranger'],
  );
  writeFileSync(team.machines.stranger.known, '');
  const findings = JSON.parse((await team.cli(['doctor', '--json'])).stdout);
  const about = (host: string) => findings.find(({ check }) => check === `host ${host}`).detail;
  expect(about('sound')).toMatch(/Node \d+.*git \d+.*far$/);
  expect(findings).toContainEqual({ check: 'check', result: 'ok', detail: expect.stringContaining('on sound') });
  expect(about('big')).toContain('"no-such-agent" was not found there');
  expect(about('stranger')).toContain('Host key verification failed');
  expect(readFileSync(team.machines.stranger.known, 'utf8')).toBe('');
  expect(about('empty')).toContain('it needs Node 20.19 or later (not found) and git 2.31 or later (not found)');
  expect(about('leaky')).toContain("passes this machine's environment on");
});

test("the manual's sandbox recipe runs a role that sees neither the project nor the home folder", async () => {
  const recipe = /```yaml\n(hosts:\n {2}sandbox:[^`]*)```/.exec(
    readFileSync(join(REPOSITORY, 'docs/hosts.md'), 'utf8'),
  )[1];
  const base = scratch();
  const home = join(base, 'sandbox');
  mkdirSync(join(home, 'scripts'), { recursive: true });
  copyFileSync(join(REPOSITORY, 'test/support/agent.mjs'), join(home, 'agent.mjs'));
  const { via } = parse(recipe.replace('/home/me/sandbox', home)).hosts.sandbox;
  // The test's Node is not the system's, and no test reaches a network.
  const more = `--unshare-net --tmpfs /usr/local --ro-bind ${process.execPath} /opt/node/node`;
  const team = playingRoles(
    makeTeam({
      roles: {
        DEV01: {
          agent: 'boxed',
          host: 'sandbox',
          check: 'test -f made.txt',
          env: { SCRIPT_DIR: '/home/agent/scripts' },
        },
      },
      config: {
        isolation: 'worktree',
        hosts: { sandbox: { via: `${via} ${more}`, path: '/opt/node' } },
        agents: { boxed: { ...FAR_AGENT, command: ['node', '/home/agent/agent.mjs'] } },
      },
      env: { LOCAL_TOKEN: 'stays here' },
    }),
  );
  initRepository(team.root);
  onTestFinished(async () => void (await team.cli(['down'])));
  const dev = scriptedRole(join(home, 'scripts'), 'DEV01');
  const change = await team.json('do', 'Make a file');
  await dev.waitForPrompt('SYSTEM-to-DEV01');
  expect((await dev.run(`ls -d ${team.root} ${team.home} /proc/${process.pid}/cwd 2>&1; env`)).output).toMatch(
    /^(?:ls: .*No such file.*\n){3}(?![\s\S]*stays here)/,
  );

  // Each link is a new sandbox, and finds the agent in the first.
  await team.killServer();
  await team.waitForState('DEV01', 'idle');
  expect((await dev.run('echo made > made.txt; agentteam reply 002 --verdict pass')).status).toBe(0);
  await team.reaches(change, 'done');
  await team.json('merge', change.id);
  expect(team.read('made.txt')).toBe('made\n');
  expect(dev.values('started')).toHaveLength(1);
  await team.json('down');
  const sandboxes = () => readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && commandOf(pid).includes(home));
  await expect.poll(sandboxes).toEqual([]);
});

function commandOf(pid: string) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  } catch {
    return '';
  }
}
