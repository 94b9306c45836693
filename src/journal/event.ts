import type { DeliveryEvent } from './events/delivery.ts';
import type { NoticeEvent } from './events/notices.ts';
import type { RoleEvent } from './events/roles.ts';
import type { ShellEvent } from './events/shell.ts';
import type { TicketEvent } from './events/tickets.ts';

/**
 * The events of each part of the product. A feature adds its own to this interface, in its `events.ts`, so the
 * journal need not know the features.
 * @public
 */
export interface JournalEvents {
  tickets: TicketEvent;
  deliveries: DeliveryEvent;
  roles: RoleEvent;
  notices: NoticeEvent;
  shell: ShellEvent;
}

export type JournalEvent = JournalEvents[keyof JournalEvents];

/** An event as stored: `v` is the format version, `at` an ISO time. Readers skip types that they do not know. */
export type JournalLine = JournalEvent & { v: number; at: string };

export const JOURNAL_VERSION = 1;
