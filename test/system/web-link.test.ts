import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer as createHttpServer, request } from 'node:http';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { startSshd } from '../support/sshd.ts';
import { startTeam } from '../support/team.ts';
import { until } from '../support/wait.ts';
import { browse } from '../web/browser.ts';
import { servePage } from '../web/page.ts';

test('through ssh -L, a cut tunnel is said to be so, and what was typed is sent once it is back', async () => {
  const team = await startTeam({ roles: ['DEV01'] });
  const task = team.drop('ADMIN', 'DEV01', 'Throttle logins');
  await team.waitForReceipt(task);
  team.answer(task, 'question', 'Per user?');
  const { url } = await servePage(team);
  const sshd = await startSshd(team.tmp, team.env);
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const near = new URL(url);
  near.port = String(probe.address().port);
  await once(probe.close(), 'close');
  const openTunnel = async () => {
    const flags = ['-N', '-v', '-L', `${near.host}:${url.host}`];
    const ssh = execa('ssh', [...flags, ...sshd.ssh.slice(1)], { env: team.env, extendEnv: false, reject: false });
    onTestFinished(() => void ssh.kill());
    let log = '';
    ssh.stderr.on('data', (text) => {
      log += text;
    });
    await until(
      () => log.includes('Entering interactive session'),
      () => `the tunnel: ${log}`,
    );
    return { ended: ssh };
  };

  const { ended } = await openTunnel();
  const { page, see, press, button, fits } = await browse(near);
  await page.getByLabel('Your answer').fill('Per address.');
  sshd.cut();
  await ended;
  await see('your tunnel is up');
  expect(await button('Answer').isDisabled()).toBe(true);
  await fits('stale');

  team.drop('DEV01', 'ADMIN', 'Written meanwhile', 'type: note');
  await openTunnel();
  await see('Written meanwhile', '#needs');
  await press('Answer');
  await see('Sent your answer');
  const answer = (await team.json('tickets', '--all')).find(({ kind, from }) => kind === 'note' && from === 'ADMIN');
  expect(readFileSync(join(team.root, answer.file), 'utf8')).toContain('Per address.');
});

test.each([
  ['passes its name on', '/', false],
  ['serves it below a path, and names its own target', '/team/', true],
])('with --allow-host, the page works through a proxy that %s', async (_how, folder, rewritesHost) => {
  const team = await startTeam({ roles: ['DEV01'] });
  const { url } = await servePage(team, undefined, ['--allow-host', 'box.test']);
  const proxy = createHttpServer((asked, answer) => {
    const headers = { ...asked.headers, ...(rewritesHost && { host: url.host }) };
    const path = asked.url.replace(folder, '/');
    const passed = request(url, { path, method: asked.method, headers }, (response) =>
      response.pipe(answer.writeHead(response.statusCode, response.headers)),
    );
    asked.pipe(passed.on('error', () => answer.destroy()));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  const at = (name: string, search = url.search) => new URL(`http://${name}:${proxy.address().port}${folder}${search}`);
  const { page, see, press, fits } = await browse(at('box.test'));

  team.drop('DEV01', 'ADMIN', 'Written meanwhile', 'type: note');
  await see('Written meanwhile', '#needs');
  await press('Pause');
  await see('Paused DEV01');
  await fits('proxy');

  const other = await page.context().newPage();
  expect((await other.goto(at('box.test', '').href)).status()).toBe(401);
  await other.goto(at('other.test').href);
  // If the proxy hides the name, the page is served. Its script is refused, as that request has an Origin.
  await other.getByText(rewritesHost ? 'script has not started' : 'a name given with --allow-host').waitFor();
  expect(await page.locator('#no-script').count()).toBe(0);
});

test.each([
  ['web', 'agentteam web does not answer'],
  ['server', "The team's server does not answer"],
])('a frozen %s is said to be so, and a tap that it held up does nothing', async (which, warning) => {
  const team = await startTeam({ roles: ['DEV01'] });
  const web = await servePage(team);
  const { page, see, press, button } = await browse(web.url);
  await press('Pause');
  await see('Paused DEV01');
  await button('Resume').click({ trial: true });

  const pid = which === 'web' ? web.pid : team.serverPid();
  process.kill(pid, 'SIGSTOP');
  // Unlike the browser's, this request is not given up, as one in a stalled tunnel is not.
  const held = web.ask('/do/resume', { ...web.key, 'x-heard-at': String(Date.now()) }, '{}');
  try {
    await press('Resume');
    const tappedAt = Date.now();
    await see(warning);
    await see('No answer came');
    expect(await button('Resume all').isDisabled()).toBe(true);
    await until(
      () => Date.now() > tappedAt + 11_000,
      () => 'the tap to be too old',
    );
  } finally {
    process.kill(pid, 'SIGCONT');
  }
  expect(await held).toMatchObject({ status: 409, text: expect.stringContaining('nothing was done') });
  await page.locator('#lost').waitFor({ state: 'hidden' });
  expect((await team.status()).roles[0].paused).toBe(true);
});
