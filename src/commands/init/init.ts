import * as z from 'zod';
import { preexistingTickets } from '../../board/preexisting-tickets.ts';
import { roleIds } from '../../config/project.ts';
import { loadProject, readAllRecords } from '../../features/load.ts';
import { JournalWriter } from '../../journal/journal.ts';
import { placeJournal } from '../../journal/location.ts';
import { columns } from '../../support/columns.ts';
import { configFileOf, privateConfigFile } from '../../support/project-root.ts';
import { plural } from '../../support/text.ts';
import { defineCommand } from '../../team/command.ts';
import { prepareLogs } from '../../tickets/workspace.ts';
import type { Adopted } from './adopt.ts';
import type { Scaffolded } from './scaffold.ts';

interface Outcome extends Scaffolded, Partial<Pick<Adopted, 'workspace' | 'roles'>> {
  /** The ids of the old tasks that will not run until they are released. */
  held: string[];
  agent: string;
  advice: string | null;
  /** What was decided for the person, or is left for them to do. */
  notes: string[];
}

export const init = defineCommand({
  name: 'init',
  summary: 'Set up a team in this folder. It overwrites nothing',
  where: 'anywhere',
  input: z.object({
    team: z
      .string()
      .optional()
      .describe("the team to start from (default: the one that this folder's tickets use, else delivery)"),
    agent: z.string().optional().describe('the agent for every role (default: the first that is installed)'),
    check: z
      .string()
      .optional()
      .describe(
        "the command that a builder's work must pass, or none (default: the project's tests, if they pass now)",
      ),
  }),
  async run(wishes, call): Promise<Outcome> {
    const { cwd } = call;
    const { agent, advice } = (await import('./choose-agent.ts')).chooseAgent(wishes.agent);
    const config = configFileOf(cwd);
    if (config === privateConfigFile(cwd)) {
      const files = await (await import('./adopt-default-team.ts')).adoptDefaultTeam(config, wishes, call);
      return { ...files, held: [], agent: loadProject(cwd).config.agent, advice: wishes.agent ? advice : null };
    }
    const [{ adopt }, { setUpTeam }] = await Promise.all([import('./adopt.ts'), import('./set-up-team.ts')]);
    const adopted = wishes.team === undefined ? adopt(cwd, agent) : null;
    const files = adopted ? { ...adopted, notes: [] } : await setUpTeam(cwd, { ...wishes, agent });
    return { ...files, held: holdPreexistingTasks(cwd), agent, advice };
  },
  print: ({ created, kept, workspace, roles = [], held, agent, advice, notes }) =>
    [
      ...created.map((file) => `created  ${file}`),
      ...kept.map((file) => `kept     ${file}`),
      ...(workspace && created.length > 0
        ? [
            '',
            `Adopted ${workspace}, with the roles that it uses:`,
            columns(roles.map(({ id, prompt }) => [`  ${id}`, prompt.join(', ') || 'no role file found'])),
          ]
        : []),
      ...(held.length > 0
        ? ['', `Held ${plural(held.length, 'open task')} from before today. \`agentteam release TICKET\` sends one.`]
        : []),
      ...notes.flatMap((note) => ['', note]),
      ...(created.length + kept.length > 0 ? ['', advice ?? `Found ${agent}. ${nextStep([...created, ...kept])}`] : []),
    ]
      .join('\n')
      .trimStart(),
});

function nextStep(files: string[]): string {
  return files.includes('feature_list.json')
    ? 'Edit feature_list.json, or have the lead write it with `agentteam draft "what you want"`. Then `agentteam run`.'
    : 'Run `agentteam tui` and tell the first pane what you want, or `agentteam do "a small change"`.';
}

/** Returns the old tasks that are now held. If the journal has any line, a server has done this already. */
function holdPreexistingTasks(root: string): string[] {
  const project = loadProject(root);
  const records = readAllRecords(project.workspace, roleIds(project));
  if (records.history.length > 0) return [];
  const preexisting = preexistingTickets(records, Date.now());
  prepareLogs(project.workspace);
  new JournalWriter(() => placeJournal(project.workspace)).append([preexisting]);
  return preexisting.held.filter((id) => records.board.has(id));
}
