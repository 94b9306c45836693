import { duration } from '../../config/schema/values.ts';

export const poolLimits = {
  pool_idle: duration
    .prefault('10m')
    .describe('A role of a pool, other than the first, stops after this long with no work'),
};

declare module '../../config/schema/config.ts' {
  interface Limits extends Values<typeof poolLimits> {}
}
