import * as z from 'zod';

const MAX_POOL = 32;

/** The keys about pools that a role takes. */
export const poolKeys = {
  pool: z
    .number()
    .int()
    .min(1, 'a pool has at least one role')
    .max(MAX_POOL, `a pool has at most ${MAX_POOL} roles`)
    .optional()
    .describe('Make this many such roles: DEV01 to DEV03 for DEV. All but the first run only while there is work'),
};

/** The ids of the roles that one entry under `roles` stands for. A pool counts up from its key's number, or from 01. */
export function idsOf(key: string, { pool }: { pool?: number }): string[] {
  if (pool === undefined) return [key];
  const [, name = key, digits = '01'] = /^(.*\D)(\d+)$/.exec(key) ?? [];
  return Array.from({ length: pool }, (_, index) => name + String(Number(digits) + index).padStart(digits.length, '0'));
}
