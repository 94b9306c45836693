import { type Board, type Entry, threadOf } from '../../board/entry.ts';
import { isRun, wordsOf } from '../../board/system.ts';
import type { Project } from '../../config/project.ts';
import { oneLine } from '../../support/text.ts';
import { quote, type SystemTicket } from '../../team/notes.ts';
import { ADMIN, SYSTEM } from '../../tickets/address.ts';
import { titled } from '../../tickets/content.ts';
import { FOR_THE_ROLES } from '../changes/index.ts';
import { copyOf } from './checkout.ts';
import type { Attempt, BacklogRun, ItemResult } from './history.ts';
import { PROGRESS_FILE } from './list/file.ts';
import type { Item } from './list/list.ts';

/** Every step's ticket repeats the item, and must stay far below the size of a ticket. */
const MAX_CHARACTERS = 100_000;

/** The ticket that asks for an attempt's workflow, once it is written. */
export function requestOf({ mark, tasks: [request] }: Attempt, board: Board): Entry | undefined {
  if (request) return board.get(request);
  return [...board.values()].findLast((entry) => entry.ticket.fields.key === mark && isRun(entry));
}

/** The ids of all of an attempt's tasks, the request first, whether or not their files are still there. */
export function tasksOf(attempt: Attempt, board: Board): string[] {
  const request = requestOf(attempt, board);
  const thread = request ? [request, ...threadOf(board, request).filter(({ kind }) => kind === 'task')] : [];
  return [...new Set([...attempt.tasks, ...thread.map(({ id }) => id)])];
}

export function requestTicket(
  project: Project,
  run: BacklogRun,
  item: Item,
  before: ItemResult | undefined,
  after: string | undefined,
): SystemTicket {
  // A worktree has only what is committed, and a failure's entry is not.
  // A worktree's own file lacks what is not committed yet, and Gemini CLI reads no file that git ignores.
  const current = `\`${copyOf(project, PROGRESS_FILE).shown}\` (or \`${PROGRESS_FILE}\`, if your tools refuse that)`;
  const progress = project.config.isolation === 'shared' ? `\`${PROGRESS_FILE}\`` : current;
  const details = detailsOf(item);
  const categories = wordsOf(item.details.category);
  const fate = before?.overtaken
    ? 'The last try passed alone, but does not fit other items that have landed since. Build it again on top of them.'
    : 'The last try did not pass, and was rolled back.';
  const failure = before?.reason && `${fate}\n\n${quote(before.reason)}`;
  const text = [
    details.length > MAX_CHARACTERS ? `${details.slice(0, MAX_CHARACTERS)}\n\nThe list has the rest.` : details,
    FOR_THE_ROLES,
    `This is item ${item.id} of \`${run.file}\`. Nobody is there to answer questions.`,
    `First read ${progress}, which tells what the items before left behind. Do not edit it or the list: agentteam marks the item. End your reply with a **Handover** heading for whoever comes next.`,
    failure,
    before?.ref && `\`git show ${before.ref}\` has its changes.`,
  ];
  return {
    from: ADMIN,
    to: SYSTEM,
    fields: {
      type: 'task',
      workflow: run.workflow,
      item: item.id,
      category: categories.length > 0 ? categories : undefined,
      ...(after && { after, depends_on: [after] }),
      fresh: true,
      written_by: SYSTEM,
    },
    body: titled(item.title, text.filter(Boolean).join('\n\n')),
  };
}

/** The item's own fields as Markdown, whatever they are called. */
function detailsOf({ details, title }: Item): string {
  const show = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
  return Object.entries(details)
    .filter(([, value]) => value !== null && show(value) !== '[]' && ![title, ''].includes(oneLine(show(value))))
    .map(([name, value]) =>
      Array.isArray(value)
        ? `**${name}**\n\n${value.map((each) => `- ${show(each)}`).join('\n')}`
        : `**${name}**: ${show(value)}`,
    )
    .join('\n\n');
}
