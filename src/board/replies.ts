import { isBroadcast, overlap } from '../tickets/address.ts';
import type { Kind } from '../tickets/ticket.ts';
import type { Catalogue } from './catalogue.ts';
import type { Board, Entry } from './entry.ts';
import { seqOf } from './search-keys.ts';
import { statedVerdict } from './state.ts';

/** How many earlier tickets with the same number to search for the task being answered. Only a flood has more. */
const REACH = 200;

/** Decides which tickets are tasks, replies and notes, and links each message to what it answers. */
export function linkReplies(board: Board, catalogue: Catalogue): void {
  const eachWithEarlier = (visit: (entry: Entry, earlier: Entry[]) => void): void => {
    for (const group of catalogue.byNumber.values()) {
      for (const [index, entry] of group.entries()) visit(entry, group.slice(Math.max(0, index - REACH), index));
    }
  };
  eachWithEarlier((entry, earlier) => {
    entry.kind = kindOf(entry, earlier);
  });
  eachWithEarlier((entry, earlier) => {
    if (entry.kind === 'reply') entry.replyTo = taskOf(entry, earlier, catalogue) ?? null;
  });
  eachWithEarlier((entry, earlier) => {
    if (entry.kind !== 'task' && !entry.replyTo) entry.replyTo = subjectOf(entry, earlier, catalogue) ?? null;
  });
  for (const entry of board.values()) {
    if (entry.kind === 'reply' && !(entry.replyTo?.kind === 'task' && mirrors(entry, entry.replyTo)))
      entry.kind = 'note';
  }
}

function kindOf(entry: Entry, earlier: Entry[]): Kind {
  const { type, filedAsReply, inReplyTo, to } = entry.ticket;
  if (isBroadcast(to)) return 'note';
  if (type) return type;
  if (filedAsReply || inReplyTo || earlier.some((other) => other.kind === 'task' && mirrors(entry, other)))
    return 'reply';
  return promptedBy(entry, earlier) ? 'note' : 'task';
}

/** Tries a stated reference, then the same number with the roles swapped, then that number on another day. */
function taskOf(reply: Entry, earlier: Entry[], catalogue: Catalogue): Entry | undefined {
  const { references, inReplyTo, number, seq, tail, date } = reply.ticket;
  const fits = (other: Entry): boolean => other.kind === 'task' && mirrors(reply, other);
  const best = (tasks: Entry[]): Entry | undefined => {
    const twins = tasks.filter(({ ticket }) => ticket.number === number);
    return twins.find(({ ticket }) => ticket.tail === tail) ?? twins.at(-1) ?? tasks[0];
  };
  for (const texts of references) {
    const task = best(texts.flatMap((text) => catalogue.meantBy(reply, text, fits)));
    if (task) return task;
  }
  // A ticket that says it answers a reply or a note is not a reply to a task.
  if (inReplyTo && catalogue.meantBy(reply, inReplyTo, (other) => mirrors(reply, other)).length > 0) return undefined;
  const mirror = best(earlier.filter(fits)) ?? catalogue.byNumber.get(number)?.slice(0, REACH).find(fits);
  if (mirror || promptedBy(reply, earlier)) return mirror;
  // Numbers begin again each day, so a later task cannot be the one.
  reply.searches.push({ seq: seqOf(reply.ticket), until: date });
  const others = catalogue.withSeq(seq).filter((other) => other.ticket.date < date && fits(other));
  return others.length === 1 ? others[0] : undefined;
}

/** What a note is about. */
function subjectOf(note: Entry, earlier: Entry[], catalogue: Catalogue): Entry | undefined {
  const { inReplyTo, references, to, from } = note.ticket;
  const texts = to ? (inReplyTo ? [inReplyTo] : []) : references.flat();
  const named = texts.flatMap((text) => catalogue.meantBy(note, text, ({ kind }) => to !== '' || kind === 'task'));
  const subject = named.find((other) => mirrors(note, other)) ?? named[0];
  const prompt = promptedBy(note, earlier);
  // The asker who writes about their own task is answering the question that came back.
  if (!subject || (prompt?.replyTo === subject && overlap(subject.ticket.from, from))) return prompt;
  return subject;
}

/** The question, or the broadcast, under the same number that a ticket responds to. */
function promptedBy(entry: Entry, earlier: Entry[]): Entry | undefined {
  const last = earlier.findLast((other) => other.kind === 'reply' && mirrors(entry, other));
  const verdict = last && statedVerdict(last.ticket);
  if (verdict === 'question' || verdict === 'blocked') return last;
  return earlier.find(({ ticket }) => isBroadcast(ticket.to) && overlap(ticket.from, entry.ticket.to));
}

/** Whether the two have each other's roles swapped. DEV01 may answer for DEV. */
function mirrors({ ticket: a }: Entry, { ticket: b }: Entry): boolean {
  return overlap(a.from, b.to) && overlap(a.to, b.from);
}
