import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import which from 'which';
import { conversationQuery, prepareProgram } from '../agents/launch.ts';
import type { ConversationQuery, Profile } from '../agents/profile.ts';
import { profileFor } from '../agents/registry.ts';
import { paneEnvironment } from '../api/environment.ts';
import type { Project, Role } from '../config/project.ts';
import { logFault } from '../support/log.ts';
import type { Programs } from './machine.ts';

/** The agent programs of the machine on which this process runs. */
export function localPrograms(project: Project): Programs {
  const profileOf = ({ agent }: Role): Profile => profileFor(agent, project.config.agents);
  return {
    async planLaunch({ role, instructions, conversation: last, added }) {
      const profile = profileOf(role);
      const base = paneEnvironment(project, added);
      const queryFor = (id: string): ConversationQuery => conversationQuery(project, role, id, base);
      const saved = last && (await profile.findConversation?.(queryFor(last)).catch(logFault));
      const conversation = last && saved ? last : randomUUID();
      const { command, cwd, env, ...rest } = prepareProgram(
        project,
        profile,
        queryFor(conversation),
        saved || null,
        instructions,
      );
      return { launch: { program: { command, cwd, env }, ...rest }, conversation, resumed: Boolean(saved) };
    },
    async usage(role, conversation, added) {
      const query = conversationQuery(project, role, conversation, { ...process.env, ...added });
      return (await profileOf(role).usage?.(query)) ?? null;
    },
    async messages(role, conversation, added) {
      const query = conversationQuery(project, role, conversation, { ...process.env, ...added });
      return (await profileOf(role).messages?.(query)) ?? [];
    },
    async isInstalled(role) {
      const [name] = profileOf(role).command;
      if (!name) return true;
      const program = name.includes('/') ? resolve(role.folder, name) : name;
      return (await which(program, { path: role.env.PATH, nothrow: true })) !== null;
    },
  };
}
