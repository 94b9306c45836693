import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import * as z from 'zod';
import * as api from '../../api/client.ts';
import { loadProject } from '../../features/load.ts';
import { UserError } from '../../support/errors.ts';
import { CONFIG_FILE } from '../../support/project-root.ts';
import { defineCommand } from '../../team/command.ts';
import { writeNote } from '../../team/notes.ts';
import { addRole } from './add-role.ts';

export const add = defineCommand({
  name: 'add',
  summary: `Add a role to ${CONFIG_FILE}, and start it. SEC01, DOC01 and PERF01 come with a prompt`,
  where: 'files',
  personOnly: true,
  input: z.object({
    role: z.string().describe('the new role, such as DEV02 or SEC01'),
    prompt: z.string().optional().describe('its prompt file (default: one of its name, else that of DEV01 for DEV02)'),
    agent: z.string().optional().describe("its agent (default: the team's)"),
    model: z.string().optional().describe('its model'),
  }),
  positional: ['role'],
  async run({ role: address, prompt: file, agent, model }, { project: { root }, cwd, caller }) {
    const role = address.replace(/-(?=\d+$)/, '');
    if (file && !existsSync(resolve(cwd, file))) throw new UserError(`${file} does not exist. ${role} was not added.`);
    // Inside the server the project may be older than the file.
    const project = loadProject(root);
    const { prompt } = addRole(project, role, { prompt: file && relative(root, resolve(cwd, file)), agent, model });
    const client = await api.connect(root);
    if (!client) return { role, prompt, started: false };

    await api.callCommand(client, 'reload', {}, caller).finally(client.close);
    const body = `You can send it tasks. \`agentteam brief ${role}\` shows what it does.`;
    const lead = project.roles[0]?.id ?? role;
    writeNote(project, { to: lead, title: `${role} has joined the team`, body });
    return { role, prompt, started: true };
  },
  print: ({ role, prompt, started }) =>
    `Added ${role}, with ${prompt ?? 'no prompt'}. ${started ? 'It is starting.' : 'It starts with the team.'}`,
});
