import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import pidtree from 'pidtree';
import { until } from '../support/wait.ts';
import type { Multiplexer, Place } from './multiplexers.ts';
import { Observer } from './observer.ts';

export type Kind = 'echo' | 'stream' | 'flood' | 'rest';

export interface Session {
  place: Place;
  screen: Observer;
  /** The multiplexer's processes. `panes` is the parent of the programs, and only agentteam has a server beside it. */
  pids: { panes: number; client: number; server?: number };
  /** The programs in the panes. */
  programs: number[];
  /** Attaches one more client, and waits until it shows every pane. */
  attach(): Promise<Observer>;
}

export interface Setup {
  panes: Kind[];
  /** Of the lines that panes print. It fits a pane beside our ticket tree. */
  width?: number;
  /** Typed to agentteam once it is up. */
  keys?: string;
}

const PROGRAM = fileURLToPath(new URL('program.mjs', import.meta.url));

/** Runs `measure` on a multiplexer that shows these panes, in a folder and an environment of its own. */
export async function inSession<T>(mux: Multiplexer, setup: Setup, measure: (session: Session) => Promise<T>) {
  const { panes, width = 68, keys = '' } = setup;
  const cwd = realpathSync(mkdtempSync('/tmp/agentteam-bench-'));
  const place = { cwd, env: cleanEnvironment(cwd) };
  const programs = panes.map((kind, index) => [process.execPath, PROGRAM, cwd, `${index}`, kind, `${width}`]);
  const clients: Observer[] = [];
  try {
    const command = await mux.start(programs, place);
    const attach = async () => {
      const screen = new Observer({ command, ...place });
      clients.push(screen);
      if (keys && mux.name === 'agentteam') await screen.shows(['pane 0 is up']).then(() => screen.type(keys));
      await screen.shows(panes.map((_, index) => `pane ${index} is up`));
      screen.stopEmulating();
      return screen;
    };
    const screen = await attach();
    const files = panes.map((_, index) => join(cwd, `pane${index}`));
    await until(
      () => files.every((file) => existsSync(file) && readFileSync(file).length > 0),
      () => 'the programs',
    );
    const ids = files.map((file) => readFileSync(file, 'utf8').split(' ').map(Number));
    const [parent, inPanes] = [ids[0][1], ids.map(([pid]) => pid)];
    const server = (await pidtree(parent)).find((pid) => !inPanes.includes(pid));
    const pids = { panes: parent, client: screen.pid, ...(server && { server }) };
    return await measure({ place, screen, attach, pids, programs: inPanes });
  } finally {
    mux.stop(place);
    await Promise.all(clients.map((client) => client.close()));
    rmSync(cwd, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Nothing is inherited: NODE_EXTRA_CA_CERTS, for one, adds more to each start of Node than Node itself takes. */
export function cleanEnvironment(folder: string) {
  return {
    PATH: '/usr/bin:/bin',
    SHELL: '/bin/sh',
    HOME: folder,
    TMPDIR: folder,
    LANG: 'C.UTF-8',
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
    AGENTTEAM_RUNTIME_DIR: join(folder, 'run'),
    ZELLIJ_SOCKET_DIR: join(folder, 'zellij'),
  };
}
