import type { Board, Entry } from '../../board/entry.ts';
import { isRun, wordsOf } from '../../board/system.ts';
import type { Project } from '../../config/project.ts';
import { oneLine } from '../../support/text.ts';
import { quote, type SystemTicket } from '../../team/notes.ts';
import { ADMIN, SYSTEM } from '../../tickets/address.ts';
import { titled } from '../../tickets/content.ts';
import { copyOf } from './checkout.ts';
import type { Attempt, BacklogRun, ItemResult } from './history.ts';
import { PROGRESS_FILE } from './list/file.ts';
import type { Item } from './list/list.ts';

/** Every step's ticket repeats the item, and must stay far below the size of a ticket. */
const MAX_CHARACTERS = 100_000;

const requests = new WeakMap<Board, { mark: string; request: Entry | undefined }>();

/** The ticket that asks for an attempt's workflow, once it is written. */
export function requestOf({ mark }: Attempt, board: Board): Entry | undefined {
  const known = requests.get(board);
  if (known?.mark === mark) return known.request;
  const request = [...board.values()].findLast((entry) => entry.ticket.fields.key === mark && isRun(entry));
  requests.set(board, { mark, request });
  return request;
}

export function requestTicket(
  project: Project,
  run: BacklogRun,
  item: Item,
  before: ItemResult | undefined,
): SystemTicket {
  // A worktree has only what is committed, and a failure's entry is not.
  // A worktree's own file lacks what is not committed yet, and Gemini CLI reads no file that git ignores.
  const current = `\`${copyOf(project, PROGRESS_FILE).shown}\` (or \`${PROGRESS_FILE}\`, if your tools refuse that)`;
  const progress = project.config.isolation === 'shared' ? `\`${PROGRESS_FILE}\`` : current;
  const details = detailsOf(item);
  const categories = wordsOf(item.details.category);
  const failure = before?.reason && `The last try did not pass, and was rolled back.\n\n${quote(before.reason)}`;
  const text = [
    `This is item ${item.id} of \`${run.file}\`. Nobody is there to answer questions.`,
    `First read ${progress}, which tells what the items before left behind. Do not edit it or the list: agentteam marks the item. End your reply with a **Handover** heading for whoever comes next.`,
    details.length > MAX_CHARACTERS ? `${details.slice(0, MAX_CHARACTERS)}\n\nThe list has the rest.` : details,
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
