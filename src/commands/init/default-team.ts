import { randomBytes } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Document } from 'yaml';
import { dataFolder } from '../../config/schema/git.ts';
import { openRepository } from '../../git/repository.ts';
import { columns } from '../../support/columns.ts';
import { UserError } from '../../support/errors.ts';
import { createWhole } from '../../support/files.ts';
import { SHIPPED_ROLES } from '../../support/install.ts';
import { CONFIG_FILE, privateConfigFile } from '../../support/project-root.ts';
import { chooseAgent } from './choose-agent.ts';
import { survey } from './survey.ts';

const POOL = 3;
const PROMPT = join('roles', 'DEV-01.md');
const HEADER = ` What \`agentteam do\` chose for this repository, which has no ${CONFIG_FILE}. Edit it, then run \`agentteam reload\`.
 \`agentteam init\` brings these settings, and the tickets, into the project.`;

/**
 * Gives a repository that has no config a pool of builders, with no file in its checkout. Returns what was chosen, as
 * text for the person, or null if another command has just done the same.
 */
export async function createDefaultTeam(cwd: string, wanted: string | undefined): Promise<string | null> {
  const { top: root } = await openRepository(cwd);
  const file = privateConfigFile(root);
  const { conditions, recipes } = await survey(root);
  if (!file || !conditions.includes('git'))
    throw new UserError('A change needs a commit to start from, and there is none yet. Make a first commit.');
  const { agent, advice } = chooseAgent(wanted);
  if (advice) throw new UserError(advice);

  const [{ setup, check, copy, keep }] = recipes;
  // Not in the git folder, which agents may not write to. Not named by the path, as a new clone there is another project.
  const workspace = join(dataFolder(), 'workspaces', `${basename(root)}-${randomBytes(4).toString('hex')}`);
  const checks = check ? [check] : [];
  const builder = { pool: POOL, prompt: join(workspace, PROMPT), check: checks };
  const settings = { workspace, agent, allow: checks, isolation: 'worktree', setup, copy, keep, limits: { checks: 1 } };
  const config = new Document({ ...settings, roles: { DEV01: builder } }, { aliasDuplicateObjects: false });
  config.commentBefore = HEADER;
  createWhole(builder.prompt, readFileSync(join(SHIPPED_ROLES, 'delivery', PROMPT)));
  if (!createWhole(file, config.toString({ lineWidth: 0 }))) {
    rmSync(workspace, { recursive: true });
    return null;
  }

  const rows = [
    ['agent', agent],
    ['builders', `up to ${POOL}, each in a worktree of its own`],
    ['setup', setup.join('; ') || 'none'],
    ['check', check ?? 'none: no test command was found'],
    ...(copy.length > 0 ? [['copy', copy.join(', ')]] : []),
  ];
  return [
    `There is no ${CONFIG_FILE}, so these were chosen:`,
    columns(rows.map(([name, value = '']) => [`  ${name}`, value])),
    `Edit them in ${file}, or run \`agentteam init\` for a whole team. Nothing is written to your checkout.`,
  ].join('\n');
}
