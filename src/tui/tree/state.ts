import type { Snapshot } from '../../api/snapshot.ts';
import type { TicketSummary } from '../../api/tickets.ts';

/** The key of the row that stands for the near misses when there are many. */
export const NEAR_MISSES = '/near-misses';

/** One client's place in the tree. */
export interface TreeState {
  /** The key of the selected row. Null stands for the first. */
  selected: string | null;
  /** Where that row was, which is where the selection stays if it goes. */
  index: number;
  /** The line of the screen on which a click left the selection. Null keeps it in the middle. */
  line: number | null;
  /** The rows that the person has folded, and those that they have unfolded. The others follow their state. */
  folded: ReadonlySet<string>;
  unfolded: ReadonlySet<string>;
  filter: string;
  /** Keys go to the filter. */
  typing: boolean;
  /** The archived tickets, while they are shown. */
  archive: TicketSummary[] | null;
}

export const INITIAL_TREE: TreeState = {
  selected: null,
  index: 0,
  line: null,
  folded: new Set([NEAR_MISSES]),
  unfolded: new Set(),
  filter: '',
  typing: false,
  archive: null,
};

/** The tickets that the tree knows, oldest first. */
export function ticketsOf({ tickets }: Pick<Snapshot, 'tickets'>, { archive }: TreeState): TicketSummary[] {
  return archive ? [...new Map([...archive, ...tickets].map((ticket) => [ticket.id, ticket])).values()] : tickets;
}
