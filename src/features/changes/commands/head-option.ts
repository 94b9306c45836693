import * as z from 'zod';
import type { ChangeRecord } from '../change-history.ts';

export const headOption = z
  .string()
  .regex(/^[\da-f]{7,64}$/, 'give a commit id')
  .optional()
  .describe("refuse unless this commit, which you reviewed, is still the change's head");

export function hasMovedFrom(head: string | undefined, record: ChangeRecord | null | undefined): boolean {
  return head !== undefined && !record?.head?.startsWith(head);
}
