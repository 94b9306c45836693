import * as z from 'zod';

export const threadOption = z
  .boolean()
  .default(false)
  .describe("take the ticket's whole change, or outside a change its thread");
