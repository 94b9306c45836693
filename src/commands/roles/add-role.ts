import { existsSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { writeFileSync } from 'atomically';
import { isMap, isNode, parseDocument, stringify } from 'yaml';
import { type Project, requireConfigFile } from '../../config/project.ts';
import { configSchemaFor } from '../../config/schema/config.ts';
import { FEATURES } from '../../features/all.ts';
import { UserError } from '../../support/errors.ts';
import { createWhole } from '../../support/files.ts';
import { packageRoot } from '../../support/install.ts';
import { CONFIG_FILE } from '../../support/project-root.ts';
import { canonical, familyOf, sameAddress } from '../../tickets/address.ts';

export interface NewRole {
  /** Relative to the project. */
  prompt?: string;
  agent?: string;
  model?: string;
}

/** Appends a role to the config. Without a prompt it takes one that bears its name, a shipped one if need be. */
export function addRole(project: Project, id: string, given: NewRole): { prompt: string | null } {
  const twin = project.roles.find((role) => sameAddress(role.id, id));
  if (twin)
    throw new UserError(`The team has a role ${twin.id} already${twin.pool ? `, in the pool ${twin.pool.name}` : ''}.`);
  const name = `${canonical(id).replace(/\d+$/, '-$&')}.md`;
  const own = join(project.workspace.root, 'roles', name);
  const shipped = join(packageRoot, 'roles', 'specialists', name);
  const named = [own, shipped].some((path) => existsSync(path)) ? relative(project.root, own) : undefined;
  // DEV02 does what DEV01 does.
  const [peers] = project.roles.filter((role) => familyOf(role.id) === familyOf(id)).map(({ prompt }) => prompt);
  const prompt = given.prompt ?? named ?? (peers && peers.length > 1 ? peers : peers?.[0]);

  const file = requireConfigFile(project.root);
  // It will be given the pool's work, which must not go unchecked.
  const check = project.roles.find((role) => role.pool?.name === familyOf(id) && role.check.length > 0)?.check;
  const text = withRole(readFileSync(file, 'utf8'), id, { ...given, prompt, check });
  const checked = configSchemaFor(FEATURES, project.config.agents).safeParse(parseDocument(text).toJS());
  if (!checked.success) throw new UserError(`${id} was not added: ${checked.error.issues[0]?.message}`);
  if (!given.prompt && existsSync(shipped)) createWhole(own, readFileSync(shipped, 'utf8'));
  writeFileSync(file, text);
  return { prompt: [prompt ?? []].flat().join(', ') || null };
}

/** Inserts text and moves nothing, since printing a parsed document would lose its spacing. JSON stays JSON. */
export function withRole(source: string, id: string, settings: object): string {
  const roles = parseDocument(source).get('roles', true);
  const last = isMap(roles) ? roles.items.at(-1) : undefined;
  if (!isMap(roles) || !isNode(last?.key) || !last.key.range) {
    throw new UserError(`The roles in ${CONFIG_FILE} are not a plain mapping. Add ${id} by hand, then reload.`);
  }
  const [keyStart, keyEnd] = last.key.range;
  const end = source.slice(0, (isNode(last.value) && last.value.range?.[1]) || keyEnd).trimEnd().length;
  const before = source.slice(source.lastIndexOf('\n', keyStart) + 1, keyStart);
  const gap = before.trim() === '' ? `${source.includes('\r\n') ? '\r\n' : '\n'}${before}` : ' ';
  const insert = (at: number, text: string): string => source.slice(0, at) + text + source.slice(at);
  if (roles.flow) {
    const space = source[end - 1] === ':' ? ' ' : '';
    return insert(end, `${space},${gap}${JSON.stringify(id)}: ${JSON.stringify(settings)}`);
  }
  const inline = (value: unknown): string => stringify(value, { collectionStyle: 'flow', lineWidth: 0 }).trim();
  return insert(end + source.slice(end).search(/\r?\n|$/), `${gap}${inline(id)}: ${inline(settings)}`);
}
