import { cpSync, existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parse, parseDocument } from 'yaml';
import { configSchemaFor } from '../../config/schema/config.ts';
import { FEATURES } from '../../features/all.ts';
import { loadProject } from '../../features/load.ts';
import { hasCode, UserError } from '../../support/errors.ts';
import { CONFIG_FILE } from '../../support/project-root.ts';
import { readText } from '../../support/text.ts';
import type { Call } from '../../team/command.ts';
import { workspaceAt } from '../../tickets/workspace.ts';
import { down } from '../team/down.ts';
import { up } from '../team/up.ts';
import { configFor, copyTeam } from './scaffold.ts';
import { DEFAULT_TEAM, type TeamFiles, type Wishes } from './set-up-team.ts';
import { survey } from './survey.ts';
import { findTeam } from './templates.ts';

/** Turns the team that `do` set up outside the checkout, with its settings, tickets and changes, into the project's own. */
export async function adoptDefaultTeam(file: string, wishes: Partial<Wishes>, call: Call): Promise<TeamFiles> {
  const project = loadProject(call.cwd);
  const { root, config } = project;
  const source = findTeam(wishes.team ?? DEFAULT_TEAM, root);
  const given = wishes.check === 'none' ? [] : wishes.check && [wishes.check];
  const checks = given || (project.roles[0]?.check ?? []);
  const { conditions } = await survey(root);
  const { setup, copy, keep } = config;
  const agent = wishes.agent ?? config.agent;
  const template = configFor(source, { agent, check: checks[0], setup, copy, keep, conditions });

  const old = project.workspace.root;
  const home = resolve(root, parse(template).workspace ?? 'ai_team');
  // Two sets of tickets would have the same numbers, and two journals cannot be joined.
  const moves = !existsSync(home) && !existsSync(workspaceAt(home).journal);
  const moved = (path: unknown): unknown =>
    moves && typeof path === 'string' && path.startsWith(`${old}/`)
      ? relative(root, join(home, relative(old, path)))
      : path;
  const { workspace: _, roles, ...settings } = parse(readText(file));
  const members = Object.entries<Record<string, unknown> | null>(roles).map(([id, role]) => [
    id,
    { ...role, prompt: moved(role?.prompt), ...(given && { check: given }) },
  ]);
  const text = withSettings(template, {
    ...settings,
    agent,
    ...(given && { allow: [...new Set([...config.allow, ...given])] }),
    roles: Object.fromEntries(members),
    workspace: moves ? undefined : old,
  });

  const joined = configSchemaFor(FEATURES).safeParse(parse(text));
  if (!joined.success) {
    const why = joined.error.issues[0]?.message;
    throw new UserError(`That team does not fit the settings in ${file}: ${why}. Nothing was changed.`);
  }

  const { stopped } = await down.run({}, call);
  if (moves) move(old, home);
  const files = copyTeam(root, source, text);
  rmSync(file);
  if (stopped) await up.run({}, call);
  const tickets = moves
    ? `its tickets are in ${relative(root, home)}`
    : `its tickets stay in ${old}, as ${relative(root, home)} has a history of its own`;
  const restarted = stopped ? ' It was restarted, and goes on with its work.' : '';
  return {
    ...files,
    notes: [`Adopted the team that \`do\` had set up: its settings are in ${CONFIG_FILE}, and ${tickets}.${restarted}`],
  };
}

/** Sets only the values that differ, so that the template's comments stay. */
function withSettings(template: string, settings: object): string {
  const document = parseDocument(template);
  const merge = (path: string[], wanted: unknown, present: unknown): void => {
    if (wanted === undefined || isDeepStrictEqual(wanted, present)) return;
    if (isMapping(wanted) && isMapping(present)) {
      for (const [key, value] of Object.entries(wanted)) merge([...path, key], value, present[key]);
    } else {
      document.setIn(path, document.createNode(wanted));
    }
  };
  const before = document.toJS();
  merge([], settings, before);
  return isDeepStrictEqual(document.toJS(), before) ? template : document.toString({ lineWidth: 0 });
}

function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Leaves a link behind, as tickets and conversations name files by their old paths. */
function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  try {
    renameSync(from, to);
  } catch (error) {
    if (!hasCode(error, 'EXDEV')) throw error;
    cpSync(from, to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
    rmSync(from, { recursive: true });
  }
  symlinkSync(to, from);
}
