import { createHash, randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { localDate } from '../../src/support/time.ts';

const DAY_MS = 86_400_000;
/** 50,000 tickets then take a year. */
const THREADS_A_DAY = 35;
const BODY = `${'The limiter counts failed logins for each account and address. '.repeat(12)}\n\n- [x] tests\n- [x] docs\n`;

/** Writes finished threads up to yesterday, with all that a server would have journaled of them. */
export function writeYear(root: string, { tickets, archived }: { tickets: number; archived: boolean }): void {
  const journal = join(root, 'ai_team/patrol_logs/journal.jsonl');
  mkdirSync(join(journal, '..'), { recursive: true });
  const threads = tickets / 4;
  for (let thread = 0; thread < threads; thread++) {
    const place = thread % THREADS_A_DAY;
    const daysAgo = Math.ceil(threads / THREADS_A_DAY) - Math.floor(thread / THREADS_A_DAY);
    const time = Date.now() - daysAgo * DAY_MS;
    const folder = join(root, 'ai_team/tasks', archived ? `archive/${localDate(time)}` : '');
    mkdirSync(folder, { recursive: true });
    const write = (offset: number, from: string, to: string, fields: string) => {
      const id = `TASK-${localDate(time)}-${String(place * 2 + offset).padStart(3, '0')}-${from}-to-${to}`;
      const text = `---\n${fields}\n---\n# Throttle logins ${thread}\n\n${BODY}`;
      writeFileSync(join(folder, `${id}.md`), text);
      utimesSync(join(folder, `${id}.md`), time / 1000, time / 1000);
      return { id, to, digest: createHash('sha256').update(text).digest('hex').slice(0, 16) };
    };
    const request = write(1, 'ADMIN', 'PM01', 'type: task');
    const task = write(2, 'PM01', 'DEV01', `type: task\nparent: ${request.id}\npriority: P1`);
    const reply = write(2, 'DEV01', 'PM01', `type: reply\nin_reply_to: ${task.id}\nverdict: pass`);
    const report = write(1, 'PM01', 'ADMIN', `type: reply\nin_reply_to: ${request.id}\nverdict: pass`);
    const events = [
      ...(thread === 0 ? [{ type: 'stock', delivered: [], held: [] }] : []),
      ...[request, task, reply, report].flatMap((ticket, index) => delivery(ticket, time + place * 1000 + index)),
      ...ending(task, reply),
      ...ending(request, report),
    ];
    const at = new Date(time).toISOString();
    appendFileSync(journal, events.map((event) => `${JSON.stringify({ v: 1, at, ...event })}\n`).join(''));
  }
}

function delivery({ id, to: role, digest }, turn: number): object[] {
  const tickets = [{ id, digest }];
  const seen = { type: 'seen', ticket: id };
  if (role === 'ADMIN') return [seen, { type: 'delivered', role, tickets, receipt: 'read' }];
  const work = {
    type: 'worked',
    role,
    agent: 'scripted',
    conversation: `${role}-${localDate(turn)}`,
    turn,
    ticket: id,
  };
  const prompt = `Read ai_team/tasks/${id}.md and do that task, then answer with agentteam reply --verdict pass or fail `;
  return [
    seen,
    { type: 'intent', role, tickets, prompt },
    { type: 'delivered', role, submit: randomUUID(), tickets, receipt: 'verified' },
    work,
    { ...work, ms: 60_000 },
    { ...work, spent: { input: 900, cached: 20_000, output: 700, cost: null } },
  ];
}

function ending({ id: ticket, to: role, digest }, reply): object[] {
  const commit = () => createHash('sha1').update(randomUUID()).digest('hex');
  return [
    { type: 'checkpoint', role, ticket, commit: commit() },
    { type: 'pinned', ticket, digest },
    { type: 'ended', ticket, state: 'done', verdict: 'pass', digest, by: reply.id, proof: reply.digest },
    { type: 'checkpoint', role, commit: commit() },
  ];
}
