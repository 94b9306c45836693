import { type Entry, isUnfinished } from '../board/entry.ts';
import { pinOf } from '../board/pins.ts';
import { isRun, stepMarkOf } from '../board/system.ts';
import { hasReceived } from '../board/unread.ts';
import type { Ruling } from '../journal/events/tickets.ts';
import type { ProjectState, TeamState } from '../routing/plan-input.ts';
import { missingRules, rolesOf, rulesFor, stepOf } from '../routing/rules.ts';
import type { Duty, Verifier } from '../team/live-team.ts';
import { isSystem } from '../tickets/address.ts';

const NOTICE = 'rules:';

/** Journals which tasks fall under a rule. From then on the board holds them to it, with or without the server. */
export function markRuledTasks(): Duty {
  // Most rounds change neither the board nor the config.
  let last: ProjectState | null = null;
  return (team, state) => {
    if (last?.board === state.board && last.project === state.project) return;
    last = state;
    const verifiers = team.features.flatMap((feature) => feature.verifiers ?? []);
    const rulings = [...state.board.values()].flatMap(
      (task) => (isAtStake(task, state) && rulingFor(task, state, verifiers)) || [],
    );
    team.record(...rulings.map((ruling) => ({ type: 'ruled' as const, ...ruling })));
    const pins = [...state.board.values()].filter((task) => needsPin(task, state)).map(({ ticket }) => pinOf(ticket));
    team.record(...pins.map((pin) => ({ type: 'pinned' as const, ...pin })));
  };
}

/** Tells the person of a task that can neither go out nor be checked, and takes that back when it can. */
export const reportUnknownRules: Duty = (team, state) => {
  const { board, history, project } = state;
  const stuck = new Set<string>();
  for (const task of board.values()) {
    if (!isUnfinished(task)) continue;
    const hasLeft = task.pending?.reason === 'check' && rolesOf(task, project).length === 0;
    const cause = hasLeft
      ? `${task.holder ?? task.ticket.to} has left the team, so its check is unknown`
      : missingRules(task, state);
    if (!cause) continue;
    stuck.add(task.id);
    const text = `${task.ticket.seq} waits: ${cause}. Put that back, or cancel it.`;
    team.tell({ key: `${NOTICE}${task.id}:${cause}`, ticket: task.id, text });
  }
  const over = [...history.notices.open.values()].filter(
    ({ key, ticket = '' }) => key.startsWith(NOTICE) && !stuck.has(ticket),
  );
  team.record(...over.map(({ key }) => ({ type: 'dismissed' as const, key })));
};

/** Until something depends on it, a ticket that was mistaken for a task can still be corrected. */
function needsPin(task: Entry, { history: { tickets } }: TeamState): boolean {
  const matters = task.holder !== null || tickets.rulings.has(task.id) || isSystem(task.ticket.from);
  return matters && isUnfinished(task) && !tickets.pins.has(task.id);
}

/** A task that is finished, and whose sender has heard so, does not fall under a rule that is added later. */
function isAtStake(task: Entry, { history }: TeamState): boolean {
  if (task.kind !== 'task' || task.ticket.archived || task.continues || task.successor) return false;
  if (isUnfinished(task) || task.state === 'blocked') return true;
  const unheard = (reply: Entry): boolean => !hasReceived(history, reply, reply.holder ?? reply.ticket.to);
  return !history.tickets.rulings.has(task.id) && task.replies.some(unheard);
}

function rulingFor(task: Entry, state: TeamState, verifiers: Verifier[]): Ruling | null {
  const { project, history } = state;
  const known = history.tickets.rulings.get(task.id);
  const rules = rolesOf(task, project).map((role) => rulesFor(task, role, state));
  const verify = rules.some((each) => verifiers.some((verifier) => verifier.applies(each, project, task)));
  // An approval is not waived because the step that asked for it can no longer be found.
  const wasAsked = Boolean(known?.approve && stepMarkOf(task) && !stepOf(task, state));
  const approve = wasAsked || (!isRun(task) && [...rules, stepOf(task, state)].some((each) => each?.approve));
  const ruling = {
    ticket: task.id,
    digest: known?.digest ?? task.ticket.digest,
    verify: verify || Boolean(known?.verify),
    approve,
  };
  if (known) return known.verify === ruling.verify && known.approve === approve ? null : ruling;
  return verify || approve || isSystem(task.ticket.to) ? ruling : null;
}
