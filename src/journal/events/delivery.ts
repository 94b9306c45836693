import type { TicketVersion } from './tickets.ts';

/** `unverified` means that Enter was pressed and the screen could not confirm it. `read` is the person's. */
export type Receipt = 'verified' | 'unverified' | 'mid-turn' | 'read';

/** `submit` is the host's id for the prompt, by which a later server knows that its receipt has been written. */
export type DeliveryEvent =
  /** Written before the first byte is typed. A reminder has no tickets, and several have a `batch` id. */
  | { type: 'intent'; role: string; tickets: TicketVersion[]; prompt: string; batch?: string }
  /** `offer` is the host's id for a message that the agent took in mid-turn. Such a one has no intent. */
  | { type: 'delivered'; role: string; tickets: TicketVersion[]; receipt: Receipt; submit?: string; offer?: string }
  /** The role was reminded of a task or a question that it has not answered. */
  | { type: 'nudged'; role: string; ticket: string; submit?: string }
  /** The reminders are used up. The person is told, and the role's queue moves on. */
  | { type: 'unanswered'; role: string; ticket: string }
  /** The role was told to go on, after a pause or a usage limit. */
  | { type: 'continued'; role: string; submit?: string }
  | { type: 'cancelled'; tickets: string[]; by: string }
  /** A cancelled task goes on after all. Those below it stay cancelled. */
  | { type: 'uncancelled'; ticket: string };
