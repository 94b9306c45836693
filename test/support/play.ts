import type { Entry } from '../../src/board/entry.ts';
import { roleIds } from '../../src/config/project.ts';
import { loadProject, readRecords } from '../../src/features/load.ts';
import { writeAnswer } from '../../src/tickets/write.ts';
import type { makeTeam } from './team.ts';
import { until } from './wait.ts';

type Team = ReturnType<typeof makeTeam>;

export interface Answer {
  verdict?: string;
  steps?: string[];
  body?: string;
}

/** The files' side of a team: its board, and replies as `agentteam reply` writes them. */
export function ticketBoard(team: Team) {
  const project = loadProject(team.root);
  const entries = () => [...readRecords(project.workspace, roleIds(project)).board.values()];
  const hasReceipt = ({ id }: Entry) =>
    team.journal().some(({ type, tickets }) => type === 'delivered' && tickets.some((it) => it.id === id));
  const inHand = () =>
    entries().filter(
      (entry) => entry.kind === 'task' && entry.replies.length === 0 && entry.holder && hasReceipt(entry),
    );
  const describe = () => entries().map(({ id, state, ticket }) => `\n${id} ${state} ${ticket.title}`);
  return {
    entries,
    inHand,
    describe,
    entry: (id: string) => entries().find((entry) => entry.id === id),
    /** Waits for a ticket. */
    find: (matches: (entry: Entry) => unknown) =>
      until(
        () => entries().find(matches),
        () => `a ticket like ${matches} among ${describe()}`,
        50,
      ),
    /** Waits until a role has been given a task with this in its title. */
    given: (title: string) =>
      until(
        () => inHand().find(({ ticket }) => ticket.title.includes(title)),
        () => `"${title}" among ${describe()}`,
        50,
      ),
    reply({ ticket, holder }: Entry, { verdict, steps, body = '# Report' }: Answer = { verdict: 'pass' }) {
      const fields = { type: 'reply', in_reply_to: ticket.id, verdict, steps };
      return writeAnswer(project.workspace, ticket, { from: holder ?? ticket.to, to: ticket.from, fields, body });
    },
  };
}

/** Answers each task that reaches a role, and approves whatever waits, until `done`. */
export async function play(team: Team, decide: (task: Entry) => Answer | Promise<Answer>, done: () => unknown) {
  const files = ticketBoard(team);
  while (!done()) {
    const next = async () => done() || files.inHand().length > 0 || (await team.status())?.approvals.length;
    await until(next, () => `the next step after ${files.describe()}`, 60);
    for (const task of files.inHand()) files.reply(task, await decide(task));
    for (const { id } of (await team.status())?.approvals ?? []) await team.command('approve', { id });
  }
}
