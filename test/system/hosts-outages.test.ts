import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FAR_AGENT, teamWithHosts } from '../hosts/team.ts';
import { HOOKED_AGENT } from '../support/role.ts';

const DEV = { agent: 'far', host: 'big' };
/** Notes each run, and then waits until the test lets it go on. */
const SLOW_CHECK = 'echo ran >> ~/checks; until [ -e ~/go ]; do sleep 0.1; done; test -f made.txt';

test('a link that is cut in mid-delivery, in mid-turn and in mid-check loses and doubles nothing', async () => {
  const team = await teamWithHosts({ roles: { DEV01: { ...DEV, check: SLOW_CHECK } } });
  const { big } = team.machines;
  const dev = team.far('DEV01');
  await team.json('up');
  await team.waitForState('DEV01', 'idle');
  const outage = async (meanwhile: () => Promise<unknown>) => {
    big.cut();
    await team.waitForState('DEV01', 'unreachable');
    await meanwhile();
    big.mend();
  };

  // The first Enter is swallowed, so the prompt is in the box and not yet taken when the link goes.
  await dev.order({ set: { swallow: 2, stayWorking: true } });
  const task = team.drop('ADMIN', 'DEV01', 'Make a file');
  await expect.poll(() => dev.values('swallowed').length).toBeGreaterThan(0);
  await outage(async () => {
    expect(await team.waitForReason(task, 'unreachable')).toBe('DEV01 is out of reach');
    await dev.waitForPrompt(task.id);
    expect(team.journal().filter(({ type }) => type === 'delivered')).toEqual([]);
  });
  await team.waitForReceipt(task);
  await team.waitForState('DEV01', 'working');

  await outage(async () => {
    await expect.poll(async () => (await dev.run('agentteam show 001')).output).toContain('out of reach');
    const kept = await dev.run('echo made > made.txt; agentteam reply 001 --verdict pass --body Done');
    expect(kept).toMatchObject({ status: 0, output: expect.stringContaining('This is kept') });
    await dev.order({ set: { mode: 'idle' } });
  });

  await expect.poll(() => existsSync(join(big.home, 'checks'))).toBe(true);
  await outage(async () => {
    writeFileSync(join(big.home, 'go'), '');
    await expect.poll(() => big.processes().join()).not.toContain('until');
  });
  await team.reaches(task, 'done');

  expect(team.git('show', `agentteam/${task.id}:made.txt`)).toBe('made');
  expect(readFileSync(join(big.home, 'checks'), 'utf8')).toBe('ran\n');
  expect(dev.prompts).toHaveLength(1);
  expect(dev.values('started')).toHaveLength(1);
  expect(readdirSync(join(team.root, 'ai_team/tasks')).filter((name) => name.includes('DEV01-to'))).toHaveLength(1);
  expect(team.journal().filter(({ type }) => type === 'notice')).toEqual([]);
});

test('a call whose answer was lost is not run again, and one that is refused late comes back as a note', async () => {
  const team = await teamWithHosts({ roles: { DEV01: DEV } });
  const { big } = team.machines;
  const dev = team.far('DEV01');
  await team.json('up');
  await team.waitForState('DEV01', 'idle');
  const sent = () => readdirSync(join(team.root, 'ai_team/tasks')).filter((name) => name.includes('DEV01-to-ADMIN'));
  const waiting = async () => (await dev.run('ls $AGENTTEAM_OUTBOX')).output;

  big.cut();
  await expect.poll(waiting).toBe('');
  await dev.run('agentteam send ADMIN Hello; mkdir ~/kept; cp $AGENTTEAM_OUTBOX/* ~/kept');
  big.mend();
  await expect.poll(waiting).toBe('connected\n');
  expect(sent()).toHaveLength(1);
  await team.killServer();
  await dev.run('cp ~/kept/* $AGENTTEAM_OUTBOX');
  await expect.poll(waiting).toBe('connected\n');
  expect(sent()).toHaveLength(1);

  big.cut();
  await expect.poll(waiting).toBe('');
  expect((await dev.run('agentteam send NOBODY Hello')).status).toBe(0);
  big.mend();
  const [note] = /ai_team\S+\.md/.exec(await dev.waitForPrompt('SYSTEM-to-DEV01'));
  expect((await dev.run(`cat ${note}`)).output).toContain('There is no role NOBODY');
});

test('a host keeps its agents through a new server, a silent link and a killed team, and starts them after a reboot', async () => {
  const team = await teamWithHosts({ roles: { DEV01: DEV } });
  const { big } = team.machines;
  const dev = team.far('DEV01');
  await team.json('up');
  await team.waitForState('DEV01', 'idle');

  await team.killServer();
  await team.waitForState('DEV01', 'idle');
  await team.killHost();
  await team.json('up');
  await team.waitForState('DEV01', 'idle');
  const screen = await team.attach();
  await screen.waitFor('agent DEV01');
  big.goSilent();
  await screen.waitFor('big is out of reach. Keys are not sent.');
  await screen.press('x');
  big.mend();
  await team.waitForState('DEV01', 'idle');
  await dev.order({ say: 'back again' });
  await screen.waitFor('back again');
  await screen.press('y');
  await screen.waitFor('> y');
  await screen.press('C-u');
  expect(dev.values('started')).toHaveLength(1);

  const task = team.drop('ADMIN', 'DEV01', 'Make a file');
  await team.waitForReceipt(task);
  await dev.run('echo half > made.txt');
  await big.reboot();
  await dev.waitForPrompt('Resuming');
  expect((await dev.run('cat made.txt')).output).toBe('half\n');

  big.cut();
  const down = await team.cli(['down']);
  expect(down).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('big could not be reached') });
  expect(big.processes().join()).toContain('agent.mjs');
  big.mend();
  expect((await team.cli(['down'])).exitCode).toBe(0);
  await expect.poll(big.processes).toEqual([]);
}, 300_000);

test('a pool fills its hosts evenly and passes over one that is down, from whose last files reassign goes on', async () => {
  const team = await teamWithHosts({ roles: { DEV: { agent: 'far', pool: 4, host: ['big', 'small'] } } }, [
    'big',
    'small',
  ]);
  const { big } = team.machines;
  await team.json('up');
  const first = team.drop('ADMIN', 'DEV', 'First');
  await team.far('DEV01', 'big').waitForPrompt(first.id);
  const second = team.drop('ADMIN', 'DEV', 'Second');
  await team.far('DEV02', 'small').waitForPrompt(second.id);

  const lost = team.far('DEV01', 'big');
  await lost.order({ set: { mode: 'working' }, run: 'echo early > early.txt' });
  await team.waitForState('DEV01', 'working');
  await lost.order({ set: { mode: 'idle' } });
  await expect.poll(async () => (await team.command('diff', { ticket: first.id })).patch).toContain('+early');
  big.cut();
  await team.waitForState('DEV03', 'unreachable');
  await lost.run('echo late > late.txt');

  await team.json('reassign', first.id, '--to', 'DEV');
  const heir = team.far('DEV04', 'small');
  await heir.waitForPrompt('ADMIN-to-DEV');
  expect((await heir.run('ls *.txt')).output).toBe('early.txt\n');

  big.mend();
  const { text } = await team.waitForNotice('for a task that it no longer has');
  expect(team.git('show', `${/agentteam\/\S+/.exec(text)[0]}:late.txt`)).toBe('late');
  expect(team.far('DEV03', 'big').values('started')).toEqual([]);
});

test('a pool keeps its size while a host is down, through a new server and a reload, and evens out afterwards', async () => {
  const check = 'test "$MARK" = pool && echo $AGENTTEAM_ROLE >> ~/checks';
  const team = await teamWithHosts(
    {
      roles: { DEV: { agent: 'far', pool: 2, host: ['big', 'small'], check, env: { MARK: 'pool' } } },
      config: { limits: { pool_idle: '1s' } },
    },
    ['big', 'small'],
  );
  const { big, small } = team.machines;
  const hosts = async () => (await team.status())?.roles.map(({ host }) => host);
  small.cut();
  await team.json('up');
  const first = team.drop('ADMIN', 'DEV', 'First');
  await team.far('DEV01', 'big').waitForPrompt(first.id);
  const { id } = await team.json('do', 'Second');
  await expect.poll(hosts, { timeout: 60_000 }).toEqual(['big', 'big']);
  await team.waitForNotice('DEV02 was moved to big, as small was out of reach.');
  const moved = team.far('DEV02', 'big');
  const [task] = /TASK-[\w-]+/.exec(await moved.waitForPrompt('SYSTEM-to-DEV'));

  small.mend();
  await team.killServer();
  await team.waitForState('DEV02', 'idle');
  expect(await team.json('reload')).toMatchObject({ changed: [] });
  expect(await hosts()).toEqual(['big', 'big']);
  await moved.run(`echo made > made.txt; agentteam reply ${task} --verdict pass --body Done`);
  await team.waitForChange(id, 'ready');
  await expect.poll(hosts).toEqual(['big', 'small']);

  // The base moves, so the merge is checked again, where the change was built and with its builder's variables.
  writeFileSync(join(team.root, 'other.txt'), '');
  team.git('add', 'other.txt');
  team.git('commit', '-m', 'Other');
  await team.json('merge', id);
  expect(readFileSync(join(big.home, 'checks'), 'utf8')).toBe('DEV02\nDEV02\n');
  const third = team.drop('ADMIN', 'DEV', 'Third');
  await team.far('DEV02', 'small').waitForPrompt(third.id);
}, 300_000);

test('a role on a host hears a message in mid-turn while its link is cut, and reassign takes its very last files', async () => {
  const team = await teamWithHosts({
    roles: { DEV01: DEV, DEV02: DEV },
    config: { agents: { far: { ...HOOKED_AGENT, command: FAR_AGENT.command } } },
  });
  const { big } = team.machines;
  const dev = team.far('DEV01');
  await team.json('up');
  await dev.order({ set: { stayWorking: true } });
  const task = team.drop('ADMIN', 'DEV01', 'Add limiter');
  await team.waitForReceipt(task);

  const note = await team.command('tell', { role: 'DEV01', text: 'Use a token bucket' });
  const holdsMessage = async () => (await dev.run('grep -l "token bucket" ai_team/patrol_logs/roles/DEV01/*')).status;
  await expect.poll(holdsMessage).toBe(0);
  big.cut();
  await dev.order({ tool: {} });
  expect(dev.values('heard')).toEqual([expect.stringContaining('Use a token bucket')]);
  big.mend();
  expect(await team.waitForReceipt(note)).toMatchObject({ receipt: 'mid-turn' });

  await team.waitForState('DEV01', 'working');
  await dev.run('echo last > last.txt');
  await team.json('reassign', task.id, '--to', 'DEV02');
  await team.far('DEV02').waitForPrompt('ADMIN-to-DEV02');
  expect((await team.far('DEV02').run('cat last.txt')).output).toBe('last\n');
});

test('a role of a pool that is restarted before its host was ever reached starts when the link is up', async () => {
  const team = await teamWithHosts({ roles: { DEV: { ...DEV, pool: 2 } } });
  const { big } = team.machines;
  big.cut();
  await team.json('up');
  await team.waitForState('DEV02', 'unreachable');
  expect((await team.cli(['restart', 'DEV02'])).stderr).toContain('DEV02 starts when the link is back');
  await expect
    .poll(async () => (await team.cli(['inbox'])).stdout, { timeout: 60_000 })
    .toMatch(/^unreachable .*big is out of reach.*\n +→ agentteam doctor$/m);
  big.mend();
  await team.waitForState('DEV02', 'idle');
  expect(team.far('DEV02').values('started')).toHaveLength(1);
});

test('down stops a host that a broken config hides or that has left the config, or says that it could not', async () => {
  const team = await teamWithHosts({ roles: { DEV01: DEV } });
  const { big } = team.machines;
  const file = join(team.root, '.agentteamrc');
  const config = readFileSync(file, 'utf8');
  const withoutHost = config.replace(/^ +host: big\n/m, '');
  const downInOutage = async (text: string) => {
    writeFileSync(file, config);
    big.mend();
    await team.json('up');
    await team.waitForState('DEV01', 'idle');
    big.cut();
    writeFileSync(file, text);
    return team.cli(['down']);
  };

  const broken = await downInOutage(`${config}rolez: 1\n`);
  expect(broken).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('big could not be reached') });
  big.mend();
  writeFileSync(file, withoutHost);
  expect(big.processes().join()).toContain('agent.mjs');
  expect((await team.cli(['down'])).exitCode).toBe(0);
  await expect.poll(big.processes).toEqual([]);

  const dropped = await downInOutage(withoutHost);
  expect(dropped).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('give it a role in the config') });
  expect((await team.cli(['down'])).exitCode).toBe(0);
});

test('doctor names the host of each finding, and says when it is this machine that lacks the program', async () => {
  const team = await teamWithHosts({
    roles: { DEV01: DEV, DEV02: { ...DEV, host: 'box' } },
    config: { hosts: { big: { ssh: 'big' }, box: { via: 'bwarp --clearenv' } } },
  });
  const { stdout } = await team.cli(['doctor']);
  expect(stdout).toContain('a worktree can be made on big');
  expect(stdout).toContain('box is out of reach: the program "bwarp" was not found on this machine');
});
