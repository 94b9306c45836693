import { buildBoard } from '../../src/board/board.ts';
import { History } from '../../src/board/history.ts';
import { roleIds } from '../../src/config/project.ts';
import { FEATURES } from '../../src/features/all.ts';
import { HOLDS, loadProject } from '../../src/features/load.ts';
import type { JournalEvent } from '../../src/journal/event.ts';
import { plan as planWith } from '../../src/routing/plan.ts';
import type { RoleView } from '../../src/routing/plan-input.ts';
import { TicketFolder } from '../../src/tickets/folder.ts';
import { scratch } from './scratch.ts';

/** `001-PM01-to-DEV01` as a whole id. */
export const id = (short: string) => `TASK-20260105-${short}`;

export const delivered = (role: string, short: string): JournalEvent => ({
  type: 'delivered',
  role,
  tickets: [{ id: id(short), digest: '' }],
  receipt: 'verified',
});

interface Given {
  /** Texts by short id, oldest first. */
  tickets: Record<string, string>;
  events?: JournalEvent[];
  /** How roles differ from being at rest. */
  roles?: Record<string, Partial<RoleView>>;
  config?: string;
  now?: number;
}

/** Real files folded with a given journal, for testing the pure decisions. */
export function planInput({
  tickets,
  events = [],
  roles = {},
  config = 'roles: { PM01, DEV01, DEV02, QA01 }',
  now = Date.now() + 60_000,
}: Given) {
  const files = Object.entries(tickets).map(([short, text]) => [`ai_team/tasks/${id(short)}.md`, `${text}\n`]);
  const project = loadProject(scratch({ '.agentteamrc': config, ...Object.fromEntries(files) }));
  const seen = Object.keys(tickets).map(
    (short) =>
      events.find((event) => event.type === 'seen' && event.ticket === id(short)) ?? {
        type: 'seen',
        ticket: id(short),
      },
  );
  const history = new History(
    [...seen, ...events].map((event) => ({ v: 1, at: new Date().toISOString(), ...event })),
    FEATURES,
  );
  const listing = new TicketFolder(project.workspace).scan(roleIds(project));
  const board = buildBoard({ features: FEATURES, tickets: listing.tickets, history, roles: roleIds(project) });
  const atRest = {
    agent: 'any',
    model: null,
    state: 'idle',
    why: '',
    since: 0,
    draft: false,
    typedAt: 0,
    delivering: false,
  };
  const views = roleIds(project).map((role) => ({ id: role, ...atRest, ...roles[role] }));
  return {
    project,
    listing,
    history,
    board,
    roles: views,
    now,
    entry: (short: string) => board.get(id(short)),
  };
}

export const plan = (input) => planWith(input, HOLDS);
