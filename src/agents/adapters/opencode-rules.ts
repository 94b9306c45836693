import { dirname, join } from 'node:path';
import type { LaunchRequest } from '../profile.ts';
import { inHome, parseJsonc, userSettings } from './user-settings.ts';

// In OpenCode the last rule that matches wins, and ours are read after the user's. So that a level such as "edits"
// cannot undo a rule such as "never edit .env", the user's rules are said again after ours.

type Effects = Record<string, string>;
type Rule = [pattern: string, effect: string];
type Tool = 'bash' | 'edit';

export interface Permissions {
  permission?: string | Record<string, string | Effects>;
  /** The same, as its newer releases also take it. */
  permissions?: { action: string; resource: string; effect: string }[];
}

const LEVELS: Record<string, Record<Tool, string>> = {
  ask: { edit: 'ask', bash: 'ask' },
  edits: { edit: 'allow', bash: 'ask' },
};

const ACTIONS: Record<Tool, string[]> = { bash: ['*', 'bash', 'shell'], edit: ['*', 'edit', 'write', 'patch'] };

/** The `permission` setting for a role. `own` is what the user had in the variable that carries it. */
export function permissionFor(request: LaunchRequest, own: Permissions): Permissions['permission'] {
  const { role, sharedFolders } = request;
  const configs = [...configFiles(request).map((file) => userSettings<Permissions>(file, parseJsonc)), own];
  const merged = (tool: Tool, allowed: string[]): Effects => {
    const theirs = configs.flatMap((config) => rulesOf(config, tool));
    const general = theirs.findLastIndex(([pattern]) => pattern === '*');
    const level = theirs[general]?.[1] === 'deny' ? 'deny' : (LEVELS[role.permissions]?.[tool] ?? theirs[general]?.[1]);
    return inOrder([...(level ? [['*', level] as Rule] : []), ...allowing(allowed), ...theirs.slice(general + 1)]);
  };
  const { bash, edit, ...others } = asMap(own.permission);
  const commands = request.allowedCommands.map((command) => `${command} *`);
  const folders = allowing(sharedFolders.map((folder) => join(folder, '*')));
  return {
    ...others,
    bash: merged('bash', commands),
    edit: merged('edit', []),
    external_directory: inOrder([...Object.entries(asMap(others.external_directory)), ...folders]),
  };
}

/** In the order in which OpenCode reads them. */
function configFiles({ env, role }: LaunchRequest): string[] {
  const inside = (folder: string): string[] => ['opencode.json', 'opencode.jsonc'].map((name) => join(folder, name));
  const global = env.OPENCODE_CONFIG_DIR || join(env.XDG_CONFIG_HOME || inHome(env, '.config'), 'opencode');
  const above = [role.folder];
  for (let folder = role.folder; folder !== dirname(folder); folder = dirname(folder)) above.unshift(dirname(folder));
  const project = [...above, ...above.map((folder) => join(folder, '.opencode'))];
  return [...inside(global), ...(env.OPENCODE_CONFIG ? [env.OPENCODE_CONFIG] : []), ...project.flatMap(inside)];
}

function rulesOf({ permission, permissions }: Permissions, tool: Tool): Rule[] {
  const bears = (action: string): boolean => ACTIONS[tool].includes(action);
  const listed = Array.isArray(permissions) ? permissions : [];
  return [
    ...Object.entries(asMap(permission)).flatMap(([action, rules]) =>
      bears(action) ? Object.entries(asMap(rules)) : [],
    ),
    ...listed.flatMap((rule): Rule[] => (bears(rule?.action) ? [[rule.resource, rule.effect]] : [])),
  ];
}

function allowing(patterns: string[]): Rule[] {
  return patterns.map((pattern) => [pattern, 'allow']);
}

/** A pattern that comes twice takes its later place, which an object's keys would not. */
function inOrder(rules: Rule[]): Effects {
  return Object.fromEntries(rules.filter(([pattern], at) => rules.findLastIndex(([it]) => it === pattern) === at));
}

function asMap<Value = string>(rules: string | Record<string, Value> = {}): Record<string, Value | string> {
  return typeof rules === 'string' ? { '*': rules } : { ...rules };
}
