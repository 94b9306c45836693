import { request } from 'node:http';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { AGENTTEAM } from '../support/sandbox.ts';
import { until } from '../support/wait.ts';

/** Runs `agentteam web` on a free port until the test ends. */
export async function servePage(
  team: { root: string; env: Record<string, string> },
  command = AGENTTEAM,
  flags: string[] = [],
) {
  const options = { cwd: team.root, env: team.env, extendEnv: false, reject: false, all: true };
  const web = execa(command[0], [...command.slice(1), 'web', '--port', '0', ...flags], options);
  onTestFinished(async () => {
    web.kill('SIGKILL');
    await web;
  });
  let printed = '';
  web.all.on('data', (text) => {
    printed += text;
  });
  const [address] = await until(
    () => /http:\S+(?=\n)/.exec(printed),
    () => `an address in: ${printed}`,
  );
  const url = new URL(address);
  const token = url.searchParams.get('token');
  /** Unlike fetch, this sends any Host header. It always connects to our own server. */
  const ask = (path: string, headers: Record<string, string> = {}, body?: string) =>
    new Promise<{ status: number; text: string; headers: object }>((resolve, reject) => {
      const method = body === undefined ? 'GET' : 'POST';
      request({ host: url.hostname, port: url.port, path, method, headers }, async (response) => {
        const text = Buffer.concat(await response.toArray()).toString();
        resolve({ status: response.statusCode, text, headers: response.headers });
      })
        .on('error', reject)
        .end(body);
    });
  return { url, token, pid: web.pid, ask, key: { authorization: `Bearer ${token}` }, stop: () => web.kill() };
}
