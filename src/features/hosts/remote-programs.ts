import * as z from 'zod';
import type { Role } from '../../config/project.ts';
import { type LaunchPlan, OutOfReach, type Programs } from '../../team/machine.ts';
import * as contract from './contract.ts';
import { settingsOfRole, type WorkerLink } from './worker-link.ts';

const count = z.number().nonnegative().max(Number.MAX_SAFE_INTEGER);
const usageSchema = z.object({ input: count, cached: count, output: count, cost: count.nullable() }).nullable();

const messagesSchema = z.array(z.object({ kind: z.enum(['prompt', 'answer', 'call', 'output']), text: z.string() }));

const planSchema = z.object({
  // It only goes back to the same host, to be run there.
  launch: z.looseObject({ program: z.any(), files: z.any() }),
  conversation: z.uuid(),
  resumed: z.boolean(),
});

/** A host's agent programs. `beforeLaunch` readies the folder in which one is to start. */
export function remotePrograms(link: WorkerLink, beforeLaunch: (role: Role) => Promise<void>): Programs {
  return {
    async planLaunch({ role, instructions, conversation }): Promise<LaunchPlan> {
      await beforeLaunch(role);
      return planSchema.parse(
        await link.request(contract.planLaunch, { ...playerOf(link, role), instructions, conversation }),
      );
    },
    async usage(role, conversation) {
      try {
        return usageSchema.parse(await link.request(contract.usage, { ...playerOf(link, role), conversation }));
      } catch (error) {
        // The agent's records hold totals, so the next count makes up for this one.
        if (error instanceof OutOfReach) return null;
        throw error;
      }
    },
    messages: async (role, conversation) =>
      messagesSchema.parse(await link.request(contract.messages, { ...playerOf(link, role), conversation })),
    isInstalled: async (role) => (await link.request(contract.isInstalled, playerOf(link, role))) === true,
  };
}

/** The profiles of other agents stay here, as they may hold keys. */
function playerOf(link: WorkerLink, role: Role): contract.Player {
  const agents = Object.entries(link.project().config.agents).filter(([name]) => name === role.agent);
  return { role: settingsOfRole(role), agents: Object.fromEntries(agents) };
}
