import { formatCost, formatDuration, formatTokens } from '../../../support/amounts.ts';
import { oneLine } from '../../../support/text.ts';
import type { Account, Report, Row, TicketRow } from '../report.ts';
import type { Span } from '../timeline.ts';

/** A table whose first row is its head, and a line to go below it. */
export interface Section {
  rows: string[][];
  note?: string;
}

const BAR_WIDTH = 16;
const TIMELINE_WIDTH = 36;
const LATEST_THREADS = 10;

export function sectionsOf(report: Report): Section[] {
  const { now, thread, total, roles, models, steps, threads, tickets, timeline } = report;
  if (total.tasks + total.turns === 0) return [{ rows: [], note: 'No work is on record.' }];
  const heads = ['Tasks', 'Waiting', 'Working', 'Turns', 'Rounds', 'Tokens', ...(total.cost ? ['Cost'] : [])];
  const cells = ({ tasks, waitingMs, workingMs, turns, rounds, tokens, cost }: Account): string[] => [
    String(tasks),
    formatDuration(waitingMs),
    formatDuration(workingMs),
    String(turns),
    String(rounds),
    // With no turn there is nothing to know.
    turns > 0 ? formatTokens(tokens) : '-',
    ...(total.cost ? [turns > 0 ? formatCost(cost) : '-'] : []),
  ];
  const named = (head: string, rows: Row[]): Section => ({
    rows: [[head, ...heads], ...rows.map((row) => [row.id, ...cells(row)])],
  });
  const titled = (head: string, rows: TicketRow[]): Section => ({
    rows: [[head, ...heads, 'Title'], ...rows.map((row) => [shortId(row.id), ...cells(row), oneLine(row.title)])],
  });
  const busiest = Math.max(1, ...roles.map(({ workingMs }) => workingMs));
  const load: Section = {
    rows: [
      ['Role', ...heads, 'Load'],
      ...roles.map((row) => [row.id, ...cells(row), '█'.repeat(Math.ceil((row.workingMs / busiest) * BAR_WIDTH))]),
      ['Total', ...cells(total), ''],
    ],
    note:
      total.tokens?.partial || total.cost?.partial ? 'A + marks a sum that leaves out something unknown.' : undefined,
  };
  const more = threads.length - LATEST_THREADS;
  const work = thread
    ? titled('Ticket', tickets)
    : {
        ...titled('Thread', threads.slice(-LATEST_THREADS)),
        note: more > 0 ? `--json has the ${more} before these.` : undefined,
      };
  return [load, named('Model', models), named('Step', steps), work, chart(timeline, now)].filter(
    ({ rows }) => rows.length > 1,
  );
}

function shortId(id: string): string {
  return /\d{8}-\w+/.exec(id)?.[0] ?? id;
}

function chart(spans: Span[], now: number): Section {
  const endOf = ({ finished, turns }: Span): number => Math.max(finished ?? now, ...turns.map(({ end }) => end));
  const start = Math.min(...spans.map(({ written }) => written));
  const length = Math.max(1, ...spans.map((span) => endOf(span) - start));
  const cellAt = (time: number): number =>
    Math.min(TIMELINE_WIDTH - 1, Math.max(0, Math.floor(((time - start) / length) * TIMELINE_WIDTH)));
  const bar = (span: Span): string => {
    const cells = Array<string>(TIMELINE_WIDTH).fill(' ');
    const paint = (mark: string, from: number, to: number): unknown => cells.fill(mark, cellAt(from), cellAt(to) + 1);
    paint('─', span.written, endOf(span));
    if (span.delivered || span.state === 'open') paint('░', span.written, span.delivered ?? now);
    for (const turn of span.turns) paint('█', turn.start, turn.end);
    return `│${cells.join('')}│`;
  };
  const scale = `${new Date(start).toLocaleString('sv').slice(0, -3)} + ${formatDuration(length)}`;
  return {
    rows: [
      ['Timeline', scale, 'Title'],
      ...spans.map((span) => [`${span.seq} ${span.role}`, bar(span), oneLine(span.title)]),
    ],
    note: '░ waiting   █ working   ─ with others',
  };
}
