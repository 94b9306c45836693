import { readFileSync } from 'node:fs';
import { isRunning } from '../../src/terminal/processes.ts';

/** Judges a run by what the agents logged and the files show, and by nothing that the server says. */
export function tally(tasks: { id: string }[], logs, files: string[]) {
  const events = Object.entries(logs).flatMap(([role, log]) => log.map((event) => ({ ...event, role })));
  const prompts = events.filter(({ prompt }) => prompt);
  const arrivals = new Map<string, typeof events>();
  for (const event of prompts) {
    for (const [id] of event.prompt.matchAll(/TASK-[\w-]+(?=\.md)/g)) {
      arrivals.set(id, [...(arrivals.get(id) ?? []), event]);
    }
  }
  const ids = files.map((file) => file.replace(/\.md$/, ''));
  const number = (id: string) => id.split('-')[2];
  const taskIds = new Set(tasks.map(({ id }) => id));
  const answered = new Set(ids.filter((id) => !taskIds.has(id)).map(number));
  const where = (test) => [...arrivals].filter(([id, got]) => test(got, id)).map(([id]) => id);
  const distinct = (got, field: string) => new Set(got.map((event) => event[field])).size;

  const harm = {
    lost: ids.filter((id) => (!id.endsWith('-ADMIN') && !arrivals.has(id)) || !answered.has(number(id))),
    // Only a new process may hear of a ticket again, and then not as new.
    doubled: where(
      (got) => got.slice(1).some(({ prompt }) => !prompt.startsWith('Resuming')) || distinct(got, 'pid') < got.length,
    ),
    misrouted: where((got, id) => distinct(got, 'role') > 1 || !got[0].role.startsWith(id.split('-to-')[1])),
    dialogsAnswered: events.filter((event) => 'dialogKey' in event),
    draftsSent: prompts.filter(({ prompt, byPerson }) => prompt.includes('§') && (!byPerson || /[^§]/.test(prompt))),
    processesLeft: events.flatMap(({ started, daemon }) => started ?? daemon ?? []).filter(isOurs),
    agentBugs: events.filter(({ bug }) => bug),
  };
  const faults: Record<string, number> = { tasks: tasks.length, delivered: arrivals.size };
  for (const { fault } of events) if (fault) faults[fault] = (faults[fault] ?? 0) + 1;
  return { harm, faults };
}

/** In a long run, the id of a process that has ended is given to another, or to a kernel thread with no environment. */
function isOurs(pid: number) {
  if (process.platform !== 'linux') return isRunning(pid);
  try {
    return readFileSync(`/proc/${pid}/environ`, 'latin1').includes('FAULT_SEED=');
  } catch {
    return false;
  }
}
