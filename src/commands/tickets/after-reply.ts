import { type Entry, isCalledOff, isClosed, isOpenBlock, isOpenQuestion } from '../../board/entry.ts';
import { changeOf, stepMarkOf } from '../../board/system.ts';
import { hasSection } from '../../features/checks/index.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import { rulesFor } from '../../routing/rules.ts';
import { subjectOf } from '../../routing/wants.ts';
import { isPerson, isSystem } from '../../tickets/address.ts';
import type { Verdict } from '../../tickets/ticket.ts';

interface Reply {
  from: string;
  verdict?: Verdict;
  body: string;
}

/** What a role is told once it has replied, so that it neither waits, nor polls, nor writes again. */
export function afterReply(answered: Entry, reply: Reply, state: ProjectState): string {
  if (answered.kind !== 'task') return afterAnswer(answered);
  const task = state.board.get(answered.continues ?? '') ?? answered;
  const { seq } = task.ticket;
  if (isCalledOff(task))
    return `${seq} was called off, so this changes nothing. Leave the files as they are, and end your turn.`;
  const asker = nameOf((stepMarkOf(task) ? (changeOf(task) ?? task) : task).ticket.from);
  switch (reply.verdict) {
    case 'question':
      return `This goes to ${asker}. End your turn: the answer comes as a prompt, and ${seq} is still yours.`;
    case 'blocked':
      return `This goes to ${asker}. End your turn: when the way is clear you get a prompt, and go on with ${seq}.`;
    case 'fail':
      return `${isSystem(task.ticket.from) ? 'The workflow takes it from here' : `This goes to ${asker}`}. End your turn.`;
    default:
      return afterPass(task, reply, state);
  }
}

function afterPass(task: Entry, { from, body }: Reply, state: ProjectState): string {
  const role = state.project.roles.find(({ id }) => id === from);
  const rules = role && rulesFor(task, role, state);
  const missing = rules?.sections.filter((name) => !hasSection(body, name)).map((name) => `\`## ${name}\``) ?? [];
  if (missing.length > 0)
    return `It lacks ${missing.join(', ')}, and would come back. Reply again now, with the whole report.`;
  const then = isSystem(task.ticket.from) ? 'the workflow goes on' : `this goes to ${nameOf(task.ticket.from)}`;
  return rules?.check.length
    ? `End your turn. Then \`${rules.check.join(' && ')}\` is run, and ${then}. You hear more only if that fails.`
    : `End your turn, and ${then}.`;
}

function afterAnswer(message: Entry): string {
  const task = subjectOf(message);
  const to = nameOf(message.ticket.from);
  if (task && (isOpenQuestion(message) || isOpenBlock(message))) {
    return `${task.ticket.seq} goes on with this answer. Send nothing more for it: its result comes as a prompt.`;
  }
  if (task && isClosed(task) && !isPerson(message.ticket.from)) {
    return `${task.ticket.seq} is closed, so this waits for the next prompt of ${to}. To have work done, send a task.`;
  }
  return `This goes to ${to} as a note, and gets no answer.`;
}

function nameOf(address: string): string {
  return isPerson(address) ? 'the person' : address;
}
