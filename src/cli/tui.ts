import * as z from 'zod';
import { requireServer } from '../api/client.ts';
import { currentRoot, requireRoot } from '../api/current-root.ts';
import { ensureServer } from '../api/launcher.ts';
import { upgrade } from '../api/upgrade.ts';
import { init } from '../commands/init/init.ts';
import { prefixKey } from '../config/schema/keys.ts';
import { loadProject } from '../features/load.ts';
import { UserError } from '../support/errors.ts';
import { CONFIG_FILE } from '../support/project-root.ts';
import { askYesOrNo } from '../support/question.ts';
import { type Call, defineCommand } from '../team/command.ts';
import { askColours } from '../tui/ask-colours.ts';
import { attach } from './attach.ts';
import { requireTerminal } from './terminal.ts';

export const tui = defineCommand({
  name: 'tui',
  summary: 'Show the team, and start it if need be (the default)',
  where: 'anywhere',
  personOnly: true,
  input: z.object({
    prefix: prefixKey.optional().describe('the prefix key, such as C-a'),
    readOnly: z.boolean().default(false).describe('look, but type and change nothing; the team must be running'),
  }),
  async run({ prefix, readOnly }, call) {
    requireTerminal('tui');
    const root = readOnly ? requireRoot(call.cwd) : (currentRoot(call.cwd) ?? (await offerInit(call)));
    if (readOnly) return attach(root, await requireServer(root), { prefix, readOnly });
    await askColours();
    await upgrade(root, loadProject);
    await attach(root, await ensureServer(root, loadProject), { prefix, readOnly });
  },
});

async function offerInit(call: Call): Promise<string> {
  const agreed = await askYesOrNo(`There is no ${CONFIG_FILE} here. Run \`agentteam init\` in ${call.cwd}?`, true);
  if (!agreed) throw new UserError('Nothing was changed. `agentteam demo` needs no setup.');
  const result = await init.run(init.input.parse({}), call);
  if (result.advice) throw new UserError(`The team is set up.\n${result.advice}`);
  return requireRoot(call.cwd);
}
