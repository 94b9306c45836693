import * as z from 'zod';

export const threadOption = z.boolean().default(false).describe("take the ticket's whole thread");
