import * as z from 'zod';
import { defineCommand } from '../team/command.ts';

const PORT_HELP = 'give a number from 0 to 65535';
const HOST_NAME = /^(?:[\w-]+(?:\.[\w-]+)*|\[[\da-f:]+\])$/i;

export const web = defineCommand({
  name: 'web',
  summary: 'Serve a live page of the team on loopback, to reach with ssh -L',
  where: 'files',
  personOnly: true,
  input: z.object({
    port: z
      .string()
      .regex(/^\d+$/, PORT_HELP)
      .transform(Number)
      .pipe(z.number().max(65_535, PORT_HELP))
      .prefault('7420')
      .describe('the port; 0 picks a free one'),
    allowHost: z
      .array(z.string().regex(HOST_NAME, 'give a name alone, such as box.example.net').toLowerCase())
      .default([])
      .describe('a name that a private tunnel or proxy gives the page (may be repeated)'),
  }),
  async run({ port: wanted, allowHost }, { project }) {
    const { servePage } = await import('../web/serve.ts');
    return servePage(project, wanted, allowHost);
  },
  print: ({ url, port, otherUrls }) =>
    [
      url,
      ...otherUrls.map((other) => `Through your proxy: ${other}`),
      `From another machine, first run: ssh -N -L ${port}:127.0.0.1:${port} HOST`,
      'Ctrl-C closes the page.',
    ].join('\n'),
});
