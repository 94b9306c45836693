import * as z from 'zod';

const dollars = z.number().nonnegative();

const price = z.strictObject({
  input: dollars.describe('For input that was not read from the cache'),
  output: dollars.describe('For output'),
  cached: dollars.optional().describe('For input read from the cache. The price of input when absent'),
});

export const accountKeys = {
  prices: z
    .record(z.string(), price)
    .default({})
    .describe('US dollars for a million tokens, by model or else by agent'),
};

export const accountLimits = {
  thread_tokens: z
    .number()
    .int()
    .positive()
    .nullable()
    .default(null)
    .describe('A thread that has used this many tokens is held until you release it'),
};

declare module '../../config/schema/config.ts' {
  interface Config extends Values<typeof accountKeys> {}
  interface Limits extends Values<typeof accountLimits> {}
}
