import * as z from 'zod';
import { columns } from '../../support/columns.ts';
import { UserError } from '../../support/errors.ts';
import { CONFIG_FILE } from '../../support/project-root.ts';
import { defineCommand } from '../../team/command.ts';
import { newsOf } from './news.ts';
import { flawOf, postNews } from './post.ts';

interface Trial {
  kind: string;
  sent: boolean;
  cause: string | null;
}

export const notifyCommand = defineCommand({
  name: 'notify',
  summary: 'Send a test message to each webhook',
  where: 'files',
  personOnly: true,
  input: z.object({}),
  async run(_, { project }): Promise<Trial[]> {
    const hooks = project.config.notify;
    if (hooks.length === 0) throw new UserError(`There are no webhooks. List them under notify in ${CONFIG_FILE}.`);
    const since = Date.now();
    const news = newsOf({ key: `test:${since}`, event: 'test', text: 'This webhook works.', since });
    return Promise.all(
      hooks.map(async (hook) => {
        const cause = flawOf(hook) ?? (await postNews(hook, project.name, [news]))?.cause ?? null;
        return { kind: hook.kind, sent: cause === null, cause };
      }),
    );
  },
  print: (trials) => columns(trials.map(({ kind, cause }) => [kind, cause === null ? 'sent' : `failed: ${cause}`])),
  failed: (trials) => trials.some(({ sent }) => !sent),
});
