import { type Entry, threadOf } from '../../board/entry.ts';
import type { PlanInput } from '../../routing/plan-input.ts';
import { truncate } from '../../support/text.ts';
import { isPerson, isSystem } from '../../tickets/address.ts';
import { WorkflowHistory } from '../workflows/index.ts';
import type { ItemVerdict } from './events.ts';

const MAX_CHARACTERS = 1500;
const HANDOVER = /^[ \t]{0,3}(?:#{1,6}[ \t]+hand-?over\b.*|(?:[-*] )?\*\*hand-?over\b[^*\n]*\*\*:?)/im;

/** How an item's workflow ended, if it has. Only the journal is asked, so no file can make an item pass. */
export function verdictOn(request: Entry, state: PlanInput): ItemVerdict | null {
  const { board, history } = state;
  const finish = history.of(WorkflowHistory).finished.get(request.id);
  const about = { ticket: request.id, handover: handoverOf(request, state) };
  if (finish?.passed) return { ...about, outcome: 'passed' };
  const last = history
    .of(WorkflowHistory)
    .conclusions.get(request.id)
    ?.findLast(({ outcome }) => outcome !== 'pass');
  if (request.state === 'cancelled' || (finish && last?.outcome === 'cancelled'))
    return { ...about, outcome: 'parked', reason: 'It was cancelled.' };
  if (!finish) return null;
  const reply = board.get(last?.reply ?? '');
  const findings = last?.text ? clip(last.text.replace(/^## (.*)/gm, 'Check: $1')) : reply && excerpt(reply);
  return { ...about, outcome: 'failed', reason: `${finish.text} ${findings ?? ''}`.trim() };
}

/** The Handover of the last reply that has one, or else the start of the last reply. */
export function handoverOf(request: Entry, { board }: PlanInput): string | undefined {
  const replies = threadOf(board, request)
    .filter(({ kind, ticket }) => kind === 'reply' && !isSystem(ticket.from) && !isPerson(ticket.from))
    .sort((a, b) => b.ticket.modified - a.ticket.modified);
  for (const { ticket } of replies) {
    const found = HANDOVER.exec(ticket.body);
    const [note = ''] = found ? ticket.body.slice(found.index + found[0].length).split(/^#{1,2}[ \t]/m) : [];
    if (note.trim()) return clip(note);
  }
  return (replies[0] && excerpt(replies[0])) || undefined;
}

/** The start of what a reply says, below its title. */
export function excerpt({ ticket }: Entry): string {
  return clip(ticket.body.trim().replace(/^# .*\n*/, '') || ticket.title);
}

function clip(text: string): string {
  return truncate(text.trim(), MAX_CHARACTERS);
}
