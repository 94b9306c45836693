import { resolve } from 'node:path';
import * as z from 'zod';
import { requireRoot } from '../api/current-root.ts';
import { requireRole } from '../config/project.ts';
import { loadProject } from '../features/load.ts';
import { UserError } from '../support/errors.ts';
import { defineCommand } from '../team/command.ts';
import { isPerson } from '../tickets/address.ts';

export const mcp = defineCommand({
  name: 'mcp',
  summary: "Serve the tickets to an editor's agent, by MCP on standard input and output",
  where: 'anywhere',
  input: z.object({
    role: z.string().optional().describe('the role that it plays (default: it writes as you)'),
    project: z.string().optional().describe("the project's folder, for an editor that starts it elsewhere"),
  }),
  async run({ role: named, project: folder = '.' }, { caller, cwd }): Promise<void> {
    const project = loadProject(requireRoot(resolve(cwd, folder)));
    const address = named ?? caller;
    const role = isPerson(address) ? null : requireRole(project, address);
    if (!isPerson(caller) && role !== requireRole(project, caller)) {
      throw new UserError(`You are ${caller}, and cannot write as ${address}.`);
    }
    const { serveTools } = await import('../mcp/server.ts');
    serveTools(project, role);
  },
});
