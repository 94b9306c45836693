import { split } from 'shlex';
import * as z from 'zod';
import { messageOf } from '../../support/errors.ts';

/** A word on a command line. YAML reads `8080` and `true` as other types; people mean them as text. */
export const word = z.union([z.string(), z.number(), z.boolean()]).transform(String);

/** One value or a list of them, as a list. */
export const strings = z.union([z.string(), z.array(z.string())]).transform((value) => [value].flat());

/** A list of words, or one string that is split as a shell would. */
export const words = z.union([z.string(), z.array(word)]).transform((value, context) => {
  try {
    return typeof value === 'string' ? split(value) : value;
  } catch (error) {
    context.addIssue(messageOf(error));
    return z.NEVER;
  }
});

export const commandLine = words.refine(([program]) => program, 'the command is empty');

export const pattern = z.string().superRefine((source, context) => {
  try {
    new RegExp(source);
  } catch (error) {
    context.addIssue(messageOf(error));
  }
});

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const DURATION = /^(\d+(?:\.\d+)?) ?(ms|s|m|h)$/;
const DURATION_HELP = 'give a time with its unit, such as 90s, 2m or 1h';

/** A length of time such as `2m`, in milliseconds. Give it a default with `.prefault('2m')`. */
export const duration = z
  .string(DURATION_HELP)
  .regex(DURATION, DURATION_HELP)
  .transform((text) => {
    const [, amount, unit = ''] = DURATION.exec(text) ?? [];
    return Number(amount) * (UNIT_MS[unit] ?? 0);
  });

/** Reports a fault at a place in the config. */
export type Complain = (path: PropertyKey[], message: string) => void;
