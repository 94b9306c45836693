import type { Entry } from '../board/entry.ts';
import { hasReceived } from '../board/unread.ts';
import { roleIds } from '../config/project.ts';
import { broadcastRecipients, isBroadcast, isPerson, isSystem, rolesFor } from '../tickets/address.ts';
import type { PlanInput } from './plan-input.ts';
import { builderOfRework } from './pools.ts';

/** A ticket that has yet to reach a pane. */
export interface Pending {
  entry: Entry;
  /** The roles that could take it; the first free one does. Empty if its address names nobody. */
  candidates: string[];
  /** It was on its way, or in hand, when the role's process ended. */
  resuming: boolean;
  /** It waits for one role of a pool, so it goes before that role's other work of the same priority. */
  isRework?: boolean;
}

/** What is to be delivered, in order: the person's words, other messages, the task in hand, tasks by priority and age. */
export function pendingTickets(input: PlanInput, tasksInHand: Map<string, Entry>): Pending[] {
  const roles = roleIds(input.project);
  const pending: Pending[] = [];
  for (const entry of input.board.values()) {
    const { archived, to } = entry.ticket;
    if (archived || entry.pending || !to || isPerson(to) || isSystem(to)) continue;
    if (entry.kind !== 'task') pending.push(...message(entry, roles, input));
    else if (entry.state === 'open' || entry.state === 'active')
      pending.push(...task(entry, roles, input, tasksInHand));
  }
  return pending.sort((a, b) => rank(a) - rank(b));
}

function rank({ entry, isRework }: Pending): number {
  if (entry.kind !== 'task') return isPerson(entry.ticket.from) ? -4 : -3;
  if (entry.continues) return -2;
  return entry.holder ? -1 : entry.ticket.priority - (isRework ? 0.5 : 0);
}

function task(entry: Entry, roles: string[], input: PlanInput, tasksInHand: Map<string, Entry>): Pending[] {
  const { id, holder, ticket } = entry;
  const { history } = input;
  if (!holder) {
    const addressed = rolesFor(ticket.to, roles);
    const builder = builderOfRework(entry, addressed, input);
    if (builder) return [{ entry, candidates: [builder], resuming: false, isRework: true }];
    return [{ entry, candidates: addressed, resuming: false }];
  }
  const candidates = roles.filter((role) => role === holder);
  if (history.tickets.reopened.has(id)) return [{ entry, candidates, resuming: false }];
  const launch = history.deliveries.launchOf(holder);
  const { firstLaunch = launch, receipt = null } = history.deliveries.get(id, holder) ?? {};
  const known = receipt !== null && (receipt.launch === launch || tasksInHand.get(holder) !== entry);
  return known && candidates.length > 0 ? [] : [{ entry, candidates, resuming: firstLaunch < launch }];
}

/** A broadcast is pending once for each role that has not had it. It starts nobody: a stopped role gets it later. */
function message(entry: Entry, roles: string[], { history, roles: views }: PlanInput): Pending[] {
  const { id, holder, ticket } = entry;
  const to = (role: string): Pending[] => {
    if (hasReceived(history, entry, role)) return [];
    const launch = history.deliveries.launchOf(role);
    const { firstLaunch = launch, receipt = null } = history.deliveries.get(id, role) ?? {};
    return [{ entry, candidates: roles.filter((it) => it === role), resuming: !receipt && firstLaunch < launch }];
  };
  if (isBroadcast(ticket.to)) {
    const isRunning = (role: string): boolean => !views.some((view) => view.id === role && view.state === 'stopped');
    return broadcastRecipients(ticket.from, roles).filter(isRunning).flatMap(to);
  }
  if (holder) return to(holder);
  if (hasReceived(history, entry, '')) return [];
  // Mail for DEV about a task goes to the DEV that is on it.
  const candidates = rolesFor(ticket.to, roles);
  const involved = [entry.replyTo?.replyTo, entry.replyTo, entry.replyTo?.parent].map((it) => it?.holder);
  const concerned = candidates.filter((role) => involved.includes(role));
  return [{ entry, candidates: concerned.length > 0 ? concerned : candidates, resuming: false }];
}
