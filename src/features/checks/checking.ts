import type { Entry } from '../../board/entry.ts';
import { claimOf, ruledTasks } from '../../board/rulings.ts';
import { repairsOf } from '../../board/system.ts';
import type { RoleView, TeamState } from '../../routing/plan-input.ts';
import { missingRules, rulesFor } from '../../routing/rules.ts';
import type { Duty, LiveTeam } from '../../team/live-team.ts';
import { noteToSender, pathOf, type SystemTicket } from '../../team/notes.ts';
import { isPerson, isSystem } from '../../tickets/address.ts';
import { titled } from '../../tickets/content.ts';
import { checkOf, failuresInARow, repairedChecks } from './amend.ts';
import type { Check } from './events.ts';
import { CheckHistory } from './history.ts';
import { checkedRole, sharesFolder } from './quiet-folder.ts';
import { verify } from './verify.ts';

/** Checks each claim of success, and sends a failure back for repair. */
export const checkClaims: Duty = (team, state) => {
  for (const { ticket, task } of ruledTasks(state.board, state.history)) {
    if (task.ticket.archived) continue;
    const checks = state.history.of(CheckHistory).checks.get(ticket) ?? [];
    const last = checks.at(-1);
    if (last?.final) reportFailure(team, task, checks);
    if (task.pending?.reason !== 'check' || task.state !== 'active') continue;

    if (!last || !checkOf(claimOf(task), checks)) {
      startCheck(team, state, task, checks);
    } else {
      team.postOnce(`repair ${ticket} ${checks.length}`, () => repairFor(task, last, failuresInARow(checks), state));
      forwardAnswer(team, task, repairsOf(task)[repairedChecks(checks).length - 1]);
    }
  }
};

function startCheck(team: LiveTeam, state: TeamState, task: Entry, checks: Check[]): void {
  const { project, history } = state;
  const reply = claimOf(task);
  const role = checkedRole(task, state);
  const earlier = history.of(CheckHistory).rechecks.get(task.id);
  if (!role || missingRules(task, state)) return;
  // A task marked done in place has no reply to settle, so the end of the turn is awaited here.
  const isWatched = (id: string): boolean =>
    id === role.id || (earlier?.crowded === true && sharesFolder(state, role, id));
  const isBusy = ({ id, state: shown, delivering }: RoleView): boolean =>
    isWatched(id) &&
    (shown === 'working' || shown === 'unreachable' || delivering || (shown === 'asking' && id === role.id));
  if (state.roles.some(isBusy)) return;
  team.inBackground(`check ${task.id}`, async () => {
    const rules = rulesFor(task, role, state);
    const outcome = await verify({ team, project, task, reply, role, rules, round: checks.length + 1 }, earlier);
    if ('cause' in outcome) return team.record({ type: 'recheck', ticket: task.id, ...outcome });
    const passed = outcome.results.every((result) => result.passed);
    const final = !passed && failuresInARow(checks) + 1 >= project.config.limits.rounds;
    const { id: claim, ticket } = reply;
    team.record({ type: 'checked', ticket: task.id, claim, digest: ticket.digest, passed, final, ...outcome });
  });
}

function repairFor(task: Entry, check: Check, round: number, { project, board }: TeamState): SystemTicket {
  const failed = check.results.find(({ passed }) => !passed);
  const claim = board.get(check.claim);
  const text = [
    `You said that ${pathOf(project, task)} is done, and it did not pass its check. That was try ${round} of ${project.config.limits.rounds}.`,
    findings(check),
    `Fix the cause, and do not weaken the check. Then reply to this ticket with your whole report: ${task.ticket.from} has not seen the first one.`,
  ];
  return {
    to: task.holder ?? (claim && claim !== task ? claim.ticket.from : task.ticket.to),
    fields: { type: 'task', parent: task.id, repairs: task.id },
    body: titled(`Repair ${task.ticket.seq}: ${failed?.name}`, text.join('\n\n')),
  };
}

/** The answer to a repair is addressed to us. It goes on as a new reply to the task, where it is judged like the first. */
function forwardAnswer(team: LiveTeam, task: Entry, repair: Entry | undefined): void {
  const answer = repair && claimOf(repair);
  if (!repair || !answer || answer === repair || repair.state === 'active') return;
  team.postOnce(`forward ${answer.id} ${answer.ticket.digest}`, () => ({
    answers: task,
    from: answer.ticket.from,
    to: task.ticket.from,
    fields: {
      type: 'reply',
      verdict: answer.verdict ?? undefined,
      steps: answer.ticket.fields.steps,
      written_by: 'SYSTEM',
    },
    body: answer.ticket.body.replace(/^# Re: Repair .*/, () => `# Re: ${task.ticket.title}`),
  }));
}

function reportFailure(team: LiveTeam, task: Entry, checks: Check[]): void {
  const { seq, from } = task.ticket;
  const tries = failuresInARow(checks);
  const title = `${seq} failed its check ${tries === 1 ? 'once' : `${tries} times`}, and was given up`;
  const text = checks.slice(-1).map(findings).join('');
  // A run reports its own steps, and a note to the person needs no notice beside it.
  if (!isSystem(from)) team.postOnce(`failed ${task.id}`, () => noteToSender(task, title, text));
  if (!isSystem(from) && !isPerson(from))
    team.tell({ key: `failed:${task.id}`, text: `${title}: ${task.ticket.title}`, ticket: task.id });
}

/** What a check found wrong, as Markdown. */
export function findings({ results }: Pick<Check, 'results'>): string {
  return results
    .filter(({ passed }) => !passed)
    .map(({ name, detail, log }) =>
      [`## ${name}`, detail, log && `The output is in ${log}`].filter(Boolean).join('\n\n'),
    )
    .join('\n\n');
}
