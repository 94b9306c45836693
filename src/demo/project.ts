import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { parse, stringify } from 'yaml';
import { scaffold } from '../commands/init/scaffold.ts';
import { hasCode, UserError } from '../support/errors.ts';
import { createWhole } from '../support/files.ts';
import { selfCommand } from '../support/install.ts';
import { CONFIG_FILE } from '../support/project-root.ts';
import { SCREEN_RULES } from './console.ts';
import { CHECK, STARTING_FILES } from './shop.ts';

/** Writes the small git repository that the demo's team works on. */
export async function createProject(root: string, team: string): Promise<void> {
  for (const [file, content] of Object.entries(STARTING_FILES)) createWhole(join(root, file), content);
  scaffold(root, team, { agent: 'claude', check: CHECK, conditions: ['git', 'deploys'] });
  castScriptedAgents(join(root, CONFIG_FILE));
  // The person's own git settings, such as signing or hooks, have no place in a scratch repository.
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  const git = execa({ cwd: root, env, extendEnv: false });
  try {
    await git`git init --quiet --initial-branch main`;
    await git`git config user.name ${'agentteam demo'}`;
    await git`git config user.email demo@example.invalid`;
    await git`git add --all`;
    await git`git commit --quiet --message ${'Add a login'}`;
  } catch (error) {
    throw hasCode(error, 'ENOENT') ? new UserError('The demo needs git. Install it, and try again.') : error;
  }
}

function castScriptedAgents(file: string): void {
  const config = parse(readFileSync(file, 'utf8'));
  const steps: { id: string; role?: string; summary?: boolean; merge?: boolean }[] | undefined =
    config.workflows?.feature?.steps;
  if (!steps) throw new UserError('The demo acts out a feature workflow, and this team has none.');
  // The demo ends with a last word from the lead, after every step.
  for (const step of steps) step.summary = undefined;
  config.agent = 'scripted';
  config.agents = { scripted: { command: [...selfCommand, 'demo-agent'], screen: SCREEN_RULES } };
  // A team of the user's own may name real agents, and the demo must never start one.
  for (const id of Object.keys(config.roles))
    config.roles[id] = { ...config.roles[id], agent: undefined, fallback: undefined, args: undefined };

  // Where every deploy waits for approval, only the merge at the end does, so that the story runs by itself.
  const deployer = config.roles[steps.find(({ id }) => id === 'deploy')?.role ?? ''];
  const approve = Boolean(deployer?.approve);
  if (approve) deployer.approve = false;
  if (!steps.some(({ merge }) => merge)) {
    const land = { id: 'land', merge: true, approve, prompt: 'Approve the change, and it is merged into your branch.' };
    config.workflows.feature.steps.push(land);
  }
  writeFileSync(file, stringify(config));
}
