import { existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { configSchemaFor } from '../../config/schema/config.ts';
import { readSettings } from '../../config/settings.ts';
import { FEATURES } from '../../features/all.ts';
import { loadProject } from '../../features/load.ts';
import { createWhole } from '../../support/files.ts';
import { SHIPPED_ROLES } from '../../support/install.ts';
import { CONFIG_FILE } from '../../support/project-root.ts';
import { readText } from '../../support/text.ts';
import { filesBelow } from '../../tickets/folder.ts';
import type { Condition, Recipe } from './survey.ts';
import { findTeam, TEAM_FILE } from './templates.ts';

/** What a team keeps in this folder goes to the project's root rather than into the workspace. */
const PROJECT_FILES = `project${sep}`;

export interface Scaffolded {
  created: string[];
  /** Files that were there already, and were left as they are. */
  kept: string[];
}

/** What a team's config is fitted to. */
export interface Choices extends Recipe {
  agent: string;
  /** What holds for the project, for the lines of a `team.yaml` that end in `#if git` or `#if deploys`. */
  conditions: Condition[];
}

/** The text of a team's config for one project. Each empty `check`, `allow`, `setup`, `copy` and `keep` is filled. */
export function configFor(source: string, { agent, check, setup, copy, keep, conditions }: Choices): string {
  // A broken team is refused before anything is written.
  readSettings(join(source, TEAM_FILE), configSchemaFor(FEATURES));
  const template = applyConditions(readText(join(source, TEAM_FILE)), conditions);
  const checks = check ? [check] : [];
  const lists: [RegExp, string[]][] = [
    [/^( *(?:check|allow)): \[\]/gm, checks],
    [/^(setup): \[\]/gm, setup],
    [/^(copy): \[\]/gm, copy],
    [/^(keep): \[\]/gm, keep],
  ];
  return lists.reduce(
    (config, [empty, values]) => config.replace(empty, (_, key) => `${key}: [${values.map(asYaml).join(', ')}]`),
    template.replace(/^agent: claude\b(?!-)/m, `agent: ${agent}`),
  );
}

/** Copies a team into a project: its `team.yaml` becomes the config. */
export function scaffold(root: string, team: string, choices: Partial<Choices> & { agent: string }): Scaffolded {
  const source = findTeam(team, root);
  return copyTeam(root, source, configFor(source, { setup: [], copy: [], keep: [], conditions: [], ...choices }));
}

/** Writes a config and the files of the team in `source`, or those of them that are `wanted`. It replaces nothing. */
export function copyTeam(
  root: string,
  source: string,
  config: string,
  wanted = (_path: string): boolean => true,
): Scaffolded {
  const result: Scaffolded = { created: [], kept: [] };
  const put = (path: string, content: string | Uint8Array, mode?: number): void => {
    if (wanted(path)) result[createWhole(path, content, mode) ? 'created' : 'kept'].push(relative(root, path));
  };
  put(join(root, CONFIG_FILE), config);

  const { workspace } = loadProject(root);
  for (const { folder, fileName } of filesBelow(source)) {
    const path = join(folder, fileName);
    const file = relative(source, path);
    if (file === TEAM_FILE || file.split(sep).includes('.git')) continue;
    const target = file.startsWith(PROJECT_FILES)
      ? join(root, file.slice(PROJECT_FILES.length))
      : join(workspace.root, file);
    put(target, readFileSync(path), file.endsWith('.sh') ? 0o755 : statSync(path).mode | 0o600);
  }
  if (!existsSync(join(source, 'rules.md')))
    put(join(workspace.root, 'rules.md'), readFileSync(join(SHIPPED_ROLES, 'rules.md')));
  mkdirSync(workspace.tasks, { recursive: true });
  return result;
}

/** A line whose condition does not hold is left out, with all that is indented below it. */
function applyConditions(template: string, conditions: Condition[]): string {
  return template
    .replace(/^( *)\S.* #if (git|deploys)\n(?:\1 +\S.*\n)*/gm, (block, _, condition) =>
      conditions.includes(condition) ? block : '',
    )
    .replace(/ #if (?:git|deploys)$/gm, '');
}

/** YAML would read a bare `true` or `1` as another type. */
function asYaml(text: string): string {
  return /^[a-z.][\w./-]* [\w ./-]*\w$/i.test(text) ? text : JSON.stringify(text);
}
