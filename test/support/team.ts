import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import { callCommand, connect, stopTeam } from '../../src/api/client.ts';
import * as contract from '../../src/api/contract.ts';
import { hostPid } from '../../src/api/runtime.ts';
import { localDate } from '../../src/support/time.ts';
import { isRunning } from '../../src/terminal/processes.ts';
import { readJsonLines, SCRIPTED_AGENT, scriptedRole } from './role.ts';
import { AGENTTEAM, sandbox } from './sandbox.ts';
import { writeFiles } from './scratch.ts';
import { openScreen } from './screen.ts';
import { until } from './wait.ts';

export interface TeamOptions {
  /** Ids, or ids with their settings. */
  roles: string[] | Record<string, object>;
  /** More of `.agentteamrc`. */
  config?: Record<string, unknown> & { agents?: object };
  files?: Record<string, string>;
  env?: Record<string, string>;
  name?: string;
}

/** A project of scripted agents whose server has not been started. Whatever is started stops after the test. */
export function makeTeam({ roles, config = {}, files = {}, env = {}, name }: TeamOptions) {
  const box = sandbox(name);
  const scripts = join(box.base, 'scripts');
  mkdirSync(scripts);
  Object.assign(box.env, { SCRIPT_DIR: scripts }, env);
  const rc = {
    agent: 'scripted',
    roles: Array.isArray(roles) ? Object.fromEntries(roles.map((id) => [id, {}])) : roles,
    ...config,
    agents: { scripted: SCRIPTED_AGENT, ...config.agents },
  };
  writeFiles(box.root, { '.agentteamrc': stringify(rc), ...files });

  const locate = () => {
    process.env.AGENTTEAM_RUNTIME_DIR = box.env.AGENTTEAM_RUNTIME_DIR;
    process.env.XDG_STATE_HOME = join(box.home, '.local/state');
    return box.root;
  };
  /** Asks over the socket, which spares a process for each look. */
  const ask = async <T>(question: (client: NonNullable<Awaited<ReturnType<typeof connect>>>) => Promise<T>) => {
    const client = await connect(locate());
    return client && question(client).finally(client.close);
  };
  const status = () => ask(({ rpc }) => rpc.sendRequest(contract.status));
  const waiting = () => ask(({ rpc }) => rpc.sendRequest(contract.waiting));
  const journal = () => readJsonLines(join(box.root, 'ai_team/patrol_logs/journal.jsonl'));
  onTestFinished(async () => {
    await stopTeam(locate());
  });
  const serverPid = (): number => journal().findLast(({ type }) => type === 'up').pid;
  const kill = async (pid: number, ...others: number[]) => {
    process.kill(pid, 'SIGKILL');
    await until(
      () => ![pid, ...others].some(isRunning),
      () => `${[pid, ...others]} to die`,
    );
  };

  /** Writes a ticket file by hand. */
  const write = (id: string, text: string) => {
    const file = `ai_team/tasks/${id}.md`;
    writeFiles(box.root, { [file]: text });
    const [, , seq, from, , to] = id.split('-');
    return { id, file, path: join(box.root, file), seq, from, to };
  };
  let count = 0;

  return {
    ...box,
    status,
    journal,
    write,
    role: (id: string) => scriptedRole(scripts, id),
    /** Runs a row of the command table on the server, as the TUI does. */
    command: (command: string, input: object = {}, caller = 'ADMIN') =>
      ask((client) => callCommand(client, command, input, caller)),
    /** Writes a task by hand, under the next number. */
    drop: (from: string, to: string, title: string, fields = '') =>
      write(
        `TASK-${localDate(Date.now())}-${String(++count).padStart(3, '0')}-${from}-to-${to}`,
        `${fields && `---\n${fields}\n---\n`}# ${title}\n`,
      ),
    /** Writes the mirrored reply by hand. */
    answer: (task: { id: string }, verdict = 'pass', body = '') =>
      write(
        task.id.replace(/(\w+)-to-(\w+)$/, '$2-to-$1'),
        `---\ntype: reply\nverdict: ${verdict}\n---\n# Report\n${body}\n`,
      ),
    async waitForState(id: string, state: string) {
      let seen: unknown;
      const probe = async () => {
        const role = (await status())?.roles.find((candidate) => candidate.id === id);
        seen = role;
        return role?.state === state;
      };
      await until(probe, () => `${id} to be ${state}: ${JSON.stringify(seen)}`, 50);
    },
    /** Waits until a ticket waits for this reason, and returns the detail. */
    async waitForReason(ticket: { id: string }, reason: string) {
      let seen: { reason: string; detail: string } | undefined;
      const probe = async () => {
        seen = (await waiting())?.[ticket.id];
        return seen?.reason === reason;
      };
      await until(probe, () => `${ticket.id} to wait for ${reason}: ${JSON.stringify(seen)}`, 50);
      return seen?.detail;
    },
    waitForReceipt: (ticket: { id: string }) =>
      until(
        () => journal().find((line) => line.type === 'delivered' && line.tickets.some(({ id }) => id === ticket.id)),
        () => `a receipt for ${ticket.id}: ${JSON.stringify(journal())}`,
      ),
    serverPid,
    hostPid: () => hostPid(locate()),
    /** The host starts another, and the agents go on. */
    killServer: () => kill(serverPid()),
    /** The server and the agents end with it. */
    killHost: () => kill(hostPid(locate()) as number, serverPid()),
    /** Opens `agentteam tui` in a terminal, and waits for its first frame. */
    async attach({ args = [] as string[], cols = 180, rows = 44, env: more = {} } = {}) {
      const screen = openScreen({
        command: [...AGENTTEAM, 'tui', ...args],
        cwd: box.root,
        env: { ...box.env, ...more },
        cols,
        rows,
      });
      await screen.waitFor(/\S/);
      return screen;
    },
  };
}

/** A running team of scripted agents, on a real server and real PTYs. */
export async function startTeam(options: TeamOptions) {
  const team = makeTeam(options);
  await team.json('up');
  return team;
}
