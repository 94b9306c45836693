// What has been said about a request since it was written. Each step gets all of it, so that all work to one request.
import type { Entry } from '../../board/entry.ts';
import { stepMarkOf, tasksWithin } from '../../board/system.ts';
import type { PlanInput } from '../../routing/plan-input.ts';
import { nameOf, pathOf, quote, textOf } from '../../team/notes.ts';
import { isPerson } from '../../tickets/address.ts';
import { WorkflowHistory } from './history.ts';

/** Of a longer text, a step's ticket quotes this much and names the file. */
const MAX_QUOTE = 2000;

interface Amendment {
  at: number;
  text: string;
}

/** Who changed what, oldest first, as Markdown. Empty if nobody has. */
export function amendmentsTo(request: Entry, state: PlanInput): string {
  const all = [...revisions(request, state), ...rejections(request, state), ...words(request, state)];
  if (all.length === 0) return '';
  const rule = 'These are part of the request, oldest first. Where one differs from anything before it, it wins.';
  return [rule, ...all.sort((a, b) => a.at - b.at).map(({ text }) => text)].join('\n\n');
}

function revisions(request: Entry, { board, history }: PlanInput): Amendment[] {
  const all = history.of(WorkflowHistory).revisions.get(request.id) ?? [];
  return all
    .filter(({ update }) => !update)
    .map(({ by, note, text }) => ({
      at: board.get(note)?.ticket.created ?? 0,
      text: `${nameOf(by)} revised the request:\n\n${quote(text)}`,
    }));
}

function rejections(request: Entry, { history }: PlanInput): Amendment[] {
  const all = history.of(WorkflowHistory).conclusions.get(request.id) ?? [];
  return all
    .filter(({ outcome }) => outcome === 'rejected')
    .map(({ at, step, text = '' }) => ({
      at: Date.parse(at),
      text: `The person rejected the step ${step}, and said:\n\n${quote(text)}`,
    }));
}

/** What the person told the roles at work on it, and the answers that those got to their questions. */
function words(request: Entry, { project }: PlanInput): Amendment[] {
  const excerpt = (entry: Entry, text: string): string =>
    quote(text.length > MAX_QUOTE ? `${text.slice(0, MAX_QUOTE)}…\n\nThe rest is in ${pathOf(project, entry)}` : text);
  const told = (note: Entry, task: Entry): Amendment => {
    const step = stepMarkOf(task)?.step;
    const said = `The person told ${note.ticket.to}${step ? `, in the step ${step}` : ''} (${pathOf(project, note)}):`;
    return { at: note.ticket.created, text: `${said}\n\n${excerpt(note, textOf(note) || note.ticket.title)}` };
  };
  const answered = (question: Entry, answer: Entry): Amendment => {
    const asked = `${question.ticket.from} ${question.verdict === 'blocked' ? 'was blocked' : 'asked'}:`;
    const by = nameOf(String(answer.ticket.fields.written_by ?? answer.ticket.from));
    const parts = [asked, excerpt(question, textOf(question)), `${by} answered:`, excerpt(answer, textOf(answer))];
    return { at: answer.ticket.created, text: parts.join('\n\n') };
  };
  // The request's own replies are copies of the steps' questions, and the notes that ask for revisions.
  const isPersons = ({ kind, ticket }: Entry): boolean =>
    kind === 'note' && isPerson(ticket.from) && !ticket.fields.revises;
  const isQuestion = ({ verdict, ticket }: Entry): boolean =>
    (verdict === 'question' || verdict === 'blocked') && !ticket.fields.relays;
  return tasksWithin(request).flatMap((task) => [
    ...task.replies.filter(isPersons).map((note) => told(note, task)),
    ...task.replies.filter(isQuestion).flatMap((question) => question.replies.map((it) => answered(question, it))),
  ]);
}
