import type { Snapshot } from '../api/snapshot.ts';
import type { Status } from '../api/status.ts';
import { summarize, summarizeMiss, type TicketSummary } from '../api/tickets.ts';
import { nearMissesOf } from '../board/near-misses.ts';
import { currentTasks } from '../routing/current-tasks.ts';
import { limitEndsAt } from '../routing/limit-end.ts';
import type { TeamState } from '../routing/plan-input.ts';
import { version } from '../support/install.ts';
import { attentionOf } from './attention.ts';
import type { Feature } from './live-team.ts';

export function statusOf(state: TeamState, features: readonly Feature[]): Status {
  const tasksInHand = currentTasks(state);
  const roles = state.roles.map((role) => ({
    id: role.id,
    name: state.project.config.roles[role.id]?.name ?? null,
    agent: role.agent,
    model: role.model,
    host: state.project.roles.find(({ id }) => id === role.id)?.host,
    state: role.state,
    why: role.why,
    resetsAt: limitEndsAt(role, state.history) ?? undefined,
    paused: state.history.roles.paused.has(role.id),
    ticket: tasksInHand.get(role.id)?.id ?? null,
  }));
  const core = {
    pid: process.pid,
    version,
    project: state.project.root,
    roles,
    attention: attentionOf(state, features),
  };
  return features.reduce((soFar, { status }) => Object.assign(soFar, status?.(state, soFar)), core as Status);
}

export function snapshotOf(state: TeamState, features: readonly Feature[]): Snapshot {
  const { root } = state.project;
  const tickets: TicketSummary[] = [];
  for (const entry of state.board.values())
    if (!entry.ticket.archived) tickets.push(summarize(entry, root, state.waiting));
  return {
    status: statusOf(state, features),
    tickets,
    nearMisses: nearMissesOf(state).flatMap((miss) => (miss.archived ? [] : summarizeMiss(miss, root))),
    archived: state.board.size + (state.board.older?.size ?? 0) - tickets.length,
  };
}
