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
import { findTeam, TEAM_FILE } from './templates.ts';

/** What a team keeps in this folder goes to the project's root rather than into the workspace. */
const PROJECT_FILES = `project${sep}`;

export interface Scaffolded {
  created: string[];
  /** Files that were there already, and were left as they are. */
  kept: string[];
}

/**
 * Copies a team into a project: its `team.yaml` becomes the config. `check` fills each empty `check` and `allow`, and
 * `setup` an empty `setup`.
 */
export function scaffold(root: string, team: string, agent: string, check?: string, setup?: string): Scaffolded {
  const source = findTeam(team, root);
  const result: Scaffolded = { created: [], kept: [] };
  const put = (path: string, content: string | Uint8Array, mode?: number): void => {
    result[createWhole(path, content, mode) ? 'created' : 'kept'].push(relative(root, path));
  };

  // A broken team is refused before anything is written.
  readSettings(join(source, TEAM_FILE), configSchemaFor(FEATURES));
  const config = readText(join(source, TEAM_FILE)).replace(/^agent: claude\b(?!-)/m, `agent: ${agent}`);
  put(join(root, CONFIG_FILE), fill(fill(config, /^( *(?:check|allow)): \[\]/gm, check), /^(setup): \[\]/gm, setup));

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

function fill(config: string, emptyLists: RegExp, command: string | undefined): string {
  if (!command) return config;
  // YAML would read a bare `true` or `1` as another type.
  const isPlain = /^[a-z.][\w./-]* [\w ./-]*\w$/i.test(command);
  return config.replace(emptyLists, (_, key) => `${key}: [${isPlain ? command : JSON.stringify(command)}]`);
}
