import type { Entry } from '../../board/entry.ts';
import { shortForm } from '../../board/lookup.ts';
import { claimOf } from '../../board/rulings.ts';
import type { TeamState } from '../../routing/plan-input.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import { ADMIN, isPerson } from '../../tickets/address.ts';
import { titled } from '../../tickets/content.ts';

const PERSON_HAS_IT = 'The person has this too, so if only they can help, write nothing and end your turn.';

/** Takes the question of a blocked step to whoever asked for the run, and the answer back. */
export function relayQuestion(team: LiveTeam, state: TeamState, request: Entry, task: Entry): void {
  const question = claimOf(task);
  const { from: role, digest, body } = question.ticket;
  const asker = request.ticket.from;
  const blocked = question.verdict === 'blocked';
  const how = `The step goes on once you ${blocked ? 'have removed the cause and say so' : 'answer'} with \`agentteam reply ${shortForm(request)} --body TEXT\`.`;
  const text = titled(
    `${task.holder ?? role} ${blocked ? 'is blocked on' : 'asks about'} ${request.ticket.title}`,
    `${body.trim().replace(/^# Re: .*\n*/, '')}\n\n${how}`,
  );
  const relay = (to: string, fields: Record<string, unknown>): void =>
    team.postOnce(`relay ${question.id} ${digest} ${to}`, () => ({
      answers: request,
      to,
      fields: { ...fields, relays: question.id, blocked: blocked || undefined },
      body: isPerson(to) ? text : `${text.trimEnd()} ${PERSON_HAS_IT}`,
    }));
  relay(asker, { type: 'reply', verdict: 'question' });
  if (!isPerson(asker)) relay(ADMIN, { type: 'note' });

  const relays = request.replies.filter(({ ticket }) => ticket.fields.relays === question.id);
  for (const answer of relays
    .flatMap(({ replies }) => replies)
    .filter(({ ticket }) => ticket.completeAt <= state.now)) {
    team.postOnce(`answer ${answer.id}`, () => ({
      answers: question,
      to: task.holder ?? task.ticket.to,
      fields: { type: 'note', written_by: answer.ticket.from },
      body: answer.ticket.body,
    }));
  }
}
