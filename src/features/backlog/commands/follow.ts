import { setTimeout as sleep } from 'node:timers/promises';
import { type Client, callCommand } from '../../../api/client.ts';
import * as contract from '../../../api/contract.ts';
import { ensureServer } from '../../../api/launcher.ts';
import type { Project } from '../../../config/project.ts';
import type { JournalLine } from '../../../journal/event.ts';
import { JournalTail } from '../../../journal/tail.ts';
import { UserError } from '../../../support/errors.ts';
import { BacklogHistory } from '../history.ts';
import { runStop } from './control.ts';
import type { Display } from './display.ts';
import { brief } from './summary.ts';

const POLL_MS = 200;
/** A server that dies this often within one item will do so again. */
const MOST_REVIVALS = 5;
/** A hang-up is not among them: it ends this process, and the run goes on. */
const STOP_SIGNALS = ['SIGINT', 'SIGTERM'];

/** Notes where the journal stands, and returns the function that reports from there until the run ends. */
export function follow(project: Project, display: Display, caller: string): (client: Client) => Promise<void> {
  const tail = new JournalTail(project.workspace.journal);
  const backlog = new BacklogHistory();
  for (const line of tail.read()) backlog.apply(line);
  let revivals = 0;
  const catchUp = (): void => {
    for (const line of tail.read()) {
      backlog.apply(line);
      if (line.type === 'item-closed') revivals = 0;
      const text = describe(line, backlog, project);
      if (text) display.line(`${new Date(line.at).toLocaleTimeString('sv')}  ${text}`);
    }
  };

  return async (first) => {
    let client = first;
    let stopping = false;
    const stop = (): void => {
      stopping = true;
    };
    for (const signal of STOP_SIGNALS) process.once(signal, stop);
    try {
      for (;;) {
        if (stopping) await callCommand(client, runStop.name, {}, caller).catch(() => null);
        const status = await client.rpc.sendRequest(contract.status).catch(() => null);
        // A server that is told to stop says so in the journal last of all.
        if (!status) await Promise.race([client.closed, sleep(POLL_MS)]);
        catchUp();
        if (!backlog.active) return;
        if (status) display.progress(status);
        const closed = await Promise.race([client.closed.then(() => true), sleep(POLL_MS)]);
        catchUp();
        if (!closed || !backlog.active) continue;
        if (++revivals > MOST_REVIVALS) throw new UserError(`The server keeps dying. See ${project.workspace.logs}.`);
        display.line('The server died. A new one goes on from there.');
        client = await ensureServer(project.root, () => project);
      }
    } finally {
      for (const signal of STOP_SIGNALS) process.off(signal, stop);
      display.clear();
      client.close();
    }
  };
}

function describe(line: JournalLine, { run, attempts, results }: BacklogHistory, project: Project): string | null {
  const tries = attempts.at(-1)?.number ?? 1;
  switch (line.type) {
    case 'run-started':
      return `Running ${line.file} through the ${line.workflow} workflow, ${line.pr ? 'with pull requests for' : 'onto'} ${line.branch}. Ctrl-C stops it.`;
    case 'run-ready':
      return project.config.setup.length > 0 ? 'The setup has run.' : null;
    case 'item-started':
      return `${line.id} ${line.title}${tries > 1 ? ` (try ${tries})` : ''}`;
    case 'concluded': {
      const item = attempts.find(({ tasks }) => tasks[0] === line.run);
      const label = item && ((run?.jobs ?? 1) > 1 || attempts.length > 1) ? `${item.id} ` : '';
      return item ? `  ${label}${line.step}: ${line.outcome}` : null;
    }
    case 'item-closed': {
      if (line.url) return `${line.id} passed: ${line.url}`;
      if (line.outcome === 'passed') return `${line.id} passed${line.commit ? `, as ${line.commit.slice(0, 12)}` : ''}`;
      const { reason = '', overtaken } = [...results.values()].find(({ id }) => id === line.id) ?? {};
      if (overtaken) return `${line.id} is built again, on what has landed since. ${brief(reason)}`;
      return `${line.id} ${line.outcome === 'parked' ? 'is parked' : 'failed'}. ${brief(reason)}`;
    }
    case 'notice':
      return line.key.startsWith('run:') ? null : brief(line.text);
    default:
      return null;
  }
}
