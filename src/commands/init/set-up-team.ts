import { existsSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { parse } from 'yaml';
import { type Project, projectWith, roleIds } from '../../config/project.ts';
import { configSchemaFor } from '../../config/schema/config.ts';
import { FEATURES } from '../../features/all.ts';
import { loadProject } from '../../features/load.ts';
import { messageOf } from '../../support/errors.ts';
import { CONFIG_FILE } from '../../support/project-root.ts';
import { type Trial, tryCommands } from '../trial.ts';
import { type Choices, configFor, copyTeam, type Scaffolded } from './scaffold.ts';
import { survey } from './survey.ts';
import { findTeam } from './templates.ts';

export const DEFAULT_TEAM = 'delivery';
const TRIAL_MS = 120_000;

export interface Wishes {
  team?: string;
  agent: string;
  /** A command, or `none`. */
  check?: string;
}

export type TeamFiles = Scaffolded & { notes: string[] };

/** Writes a team's files, with a config that fits the project. */
export async function setUpTeam(root: string, { team, agent, check }: Wishes): Promise<TeamFiles> {
  // An unknown team is refused before any command is run.
  const source = findTeam(team ?? DEFAULT_TEAM, root);
  if (existsSync(join(root, CONFIG_FILE))) return completeTeam(root, source, team, agent);

  const { conditions, recipes } = await survey(root);
  const candidates = recipes.map((recipe) => ({ ...recipe, agent, conditions }));
  const first = { ...recipes[0], agent, conditions };
  const { choices, notes } =
    check === undefined
      ? await chooseByTrial(root, source, first, candidates)
      : { choices: { ...first, check: check === 'none' ? undefined : check }, notes: [] };
  const files = copyTeam(root, source, configFor(source, choices));
  if (conditions.includes('git')) return { ...files, notes };
  const advice =
    loadProject(root).config.isolation === 'worktree'
      ? 'This team works in git worktrees, which need a commit. Run `git init`, and commit, before you start it.'
      : `There is no git commit here, so all roles work in this folder. Once there is one, \`isolation: worktree\` in ${CONFIG_FILE} lets changes be built side by side.`;
  return { ...files, notes: [...notes, advice] };
}

/** With a config in place: the same team gets back the files that it lacks, and another only those that its config names. */
function completeTeam(root: string, source: string, name: string | undefined, agent: string): TeamFiles {
  const project = loadProject(root);
  const config = configFor(source, { agent, setup: [], copy: [], keep: [], conditions: [] });
  const ids = roleIds(project);
  if (roleIds(projectFrom(root, config)).every((id) => ids.includes(id)))
    return { ...copyTeam(root, source, config), notes: [] };

  const named = project.roles.flatMap(({ prompt }) => prompt.map((file) => resolve(root, file)));
  const files = copyTeam(root, source, config, (path) => named.includes(path) && !existsSync(path));
  const prompts = relative(root, join(project.workspace.root, 'roles'));
  const note = [
    `${files.created.length > 0 ? 'Nothing else' : 'Nothing'} was changed: ${CONFIG_FILE} already has a team, with ${ids.join(', ')}.`,
    `To switch, run \`agentteam down\`, move ${CONFIG_FILE} and ${prompts} away, and run \`agentteam init --team ${name ?? 'NAME'}\`. The tickets stay.`,
  ];
  return { ...files, notes: [note.join('\n')] };
}

/** Takes the first recipe that works. A check that fails before any work would fail every task, so it is left out. */
async function chooseByTrial(
  root: string,
  source: string,
  first: Choices,
  candidates: Choices[],
): Promise<{ choices: Choices; notes: string[] }> {
  if (!first.check)
    return {
      choices: first,
      notes: [`No test command was found, so changes are unchecked. Set \`check\` in ${CONFIG_FILE}.`],
    };
  const passes = (check?: string): string =>
    `\`${check}\` passes, so it is the check: a builder's task is not done until it passes again.`;
  const trials: Trial[] = [];
  for (const choices of candidates) {
    const trial = await tryRecipe(root, source, choices);
    if (trial.results[0]?.passed) return { choices, notes: [passes(choices.check)] };
    if (trial.skipped || trial.results[0]?.detail?.startsWith('It failed: it did not end')) {
      return {
        choices,
        notes: [`\`${choices.check}\` is the check, but was not tried to its end. \`agentteam doctor\` tries it.`],
      };
    }
    trials.push(trial);
  }
  const [{ setupFault = null, results: [result] = [] } = {}] = trials;
  // The network may only be down for now, so the commands stay.
  if (setupFault)
    return {
      choices: first,
      notes: [
        `${setupFault}\nNo role starts until that works. Correct \`setup\` in ${CONFIG_FILE}; \`agentteam doctor\` tries it.`,
      ],
    };
  const where = first.conditions.includes('git') ? ' on your last commit' : '';
  const note = `\`${first.check}\` is not the check, as it fails already${where}: see ${result?.log}\nSet \`check\` in ${CONFIG_FILE} when it passes.`;
  return { choices: { ...first, check: undefined }, notes: [note] };
}

async function tryRecipe(root: string, source: string, choices: Choices): Promise<Trial> {
  const { config } = projectFrom(root, configFor(source, choices));
  const isolation = choices.conditions.includes('git') ? config.isolation : 'shared';
  // A team's own setup may be a script that has yet to be copied.
  const trial = { ...config, isolation, setup: choices.setup, limits: { ...config.limits, check: TRIAL_MS } };
  const commands = choices.check ? [choices.check] : [];
  if (process.stderr.isTTY) {
    const all = [...(isolation === 'worktree' ? choices.setup : []), ...commands].map((command) => `\`${command}\``);
    process.stderr.write(`Trying ${all.join(', then ')}. Ctrl-C skips this.\n`);
  }
  return tryCommands(projectWith(root, trial, FEATURES), [{ commands, env: {} }]).catch((error) => ({
    setupFault: messageOf(error),
    results: [],
    skipped: false,
  }));
}

function projectFrom(root: string, config: string): Project {
  return projectWith(root, configSchemaFor(FEATURES).parse(parse(config)), FEATURES);
}
