import * as z from 'zod';
import { duration } from '../../config/schema/values.ts';

const OCCASIONS = ['attention', 'finished', 'limited', 'crashed'] as const;
export type Occasion = (typeof OCCASIONS)[number];

const occasion = z.enum(OCCASIONS);
// No message here repeats the value, which may be a secret in the wrong place.
const variable = z.string().regex(/^[A-Za-z_]\w*$/, 'give the name of an environment variable, with no $');
export const hookUrl = z.url({ protocol: /^https?$/, error: 'give a whole address, from http:// or https://' });

const hook = z
  .strictObject({
    kind: z.enum(['slack', 'dingtalk', 'ntfy', 'json']).describe('The service, which decides the payload and the pace'),
    url: hookUrl.optional().describe('Its address. Anyone who can read this file can then post there'),
    url_env: variable.optional().describe("The variable in the server's environment that holds its address"),
    secret: z.string().min(1).optional().describe('The signing secret for dingtalk; a bearer token for ntfy or json'),
    secret_env: variable.optional().describe('The variable that holds that secret'),
    on: z
      .union([occasion, z.array(occasion).min(1)], `use one or more of: ${OCCASIONS.join(', ')}`)
      .transform((value) => [value].flat())
      .prefault([...OCCASIONS])
      .describe('What to send: something needs you, a thread has ended, a role is at its limit, a role has crashed'),
    after: duration.prefault('0s').describe('Send what needs you only once it has waited this long'),
  })
  .refine(({ url, url_env }) => !url !== !url_env, 'give it either url or url_env')
  .refine(({ secret, secret_env }) => !secret || !secret_env, 'give it secret or secret_env, not both')
  .refine(
    ({ kind, secret, secret_env }) => kind !== 'slack' || !(secret || secret_env),
    'slack takes no secret: its address is one',
  );

export type Hook = z.output<typeof hook>;

export const notifyKeys = {
  notify: z.array(hook).default([]).describe('Webhooks that reach you away from the terminal'),
};

declare module '../../config/schema/config.ts' {
  interface Config extends Values<typeof notifyKeys> {}
}
