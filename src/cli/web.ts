import * as z from 'zod';
import { defineCommand } from '../team/command.ts';

const PORT_HELP = 'give a number from 0 to 65535';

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
  }),
  async run({ port: wanted }, { project }) {
    const { servePage } = await import('../web/serve.ts');
    return servePage(project, wanted);
  },
  print: ({ url, port }) =>
    [url, `From another machine, first run: ssh -N -L ${port}:127.0.0.1:${port} HOST`, 'Ctrl-C closes the page.'].join(
      '\n',
    ),
});
