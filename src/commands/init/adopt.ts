import { existsSync, mkdirSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { Document } from 'yaml';
import { configSchemaFor } from '../../config/schema/config.ts';
import { FEATURES } from '../../features/all.ts';
import { createWhole } from '../../support/files.ts';
import { CONFIG_FILE } from '../../support/project-root.ts';
import { canonical, familyOf, isReserved, overlap, rolesFor } from '../../tickets/address.ts';
import { TicketFolder } from '../../tickets/folder.ts';
import { itemsIn } from '../../tickets/walk.ts';
import { subfolder, type Workspace, workspacesIn } from '../../tickets/workspace.ts';
import type { Scaffolded } from './scaffold.ts';

const HEADER = ` The team that the tickets here use; the first role is the lead. Remove any role that you do not want to run.
 Like a Makefile, this file names commands that agentteam will run: read one that you did not write.`;
const ROLE_FILE = /^([A-Z][A-Z\d]*(?:-[A-Z]+)*?-?\d\d)\.md$/;
const STANDARDS = /[-_ ]?(?:work[-_ ]?standards|工作规范|工作标准)$/i;
const RULES = /^(?:team[-_])?(?:operating[-_])?rules$/i;
/** A role file in another language, which is used only if there is no other. */
const LANGUAGE = /[-.](?:en|zh|cn)$/i;

export interface Adopted extends Scaffolded {
  /** The workspace's path from the project's root. */
  workspace: string;
  /** The proposed roles, the lead first, each with its prompt files. */
  roles: { id: string; prompt: string[] }[];
}

/** Writes a config for the workspace that a project already has. Null if it has none that names a role. */
export function adopt(root: string, agent: string): Adopted | null {
  const found = workspacesIn(root).map((workspace) => ({ workspace, ...new TicketFolder(workspace).scan() }));
  // A project that has moved its tickets leaves the old folders behind.
  const [chosen] = found.sort((a, b) => Number(b.tickets.length > 0) - Number(a.tickets.length > 0));
  if (!chosen) return null;
  const { workspace, tickets } = chosen;
  const documents = documentsOf(root, workspace);
  const used = [...chosen.roles, ...tickets.flatMap(({ from, to }) => (to ? [from, to] : []))];
  // An empty ai_team is ours to fill, whatever role files it has already.
  if (used.length === 0 && basename(workspace.root) === 'ai_team') return null;
  const described = documents.flatMap((path) => ROLE_FILE.exec(basename(path))?.[1] ?? []);
  const leadFirst = described.sort((a, b) => Number(familyOf(b) === 'PM') - Number(familyOf(a) === 'PM'));
  const ids = propose([...used, ...(used.length > 0 ? [] : leadFirst)]);
  if (ids.length === 0) return null;

  const roles = ids.map((id) => ({
    id,
    prompt: promptOf(id, documents, workspace).map((path) => relative(root, path)),
  }));
  const adopted = { workspace: relative(root, workspace.root), roles };
  const created = createWhole(join(root, CONFIG_FILE), configText(adopted, agent));
  mkdirSync(workspace.tasks, { recursive: true });
  return { ...adopted, created: created ? [CONFIG_FILE] : [], kept: created ? [] : [CONFIG_FILE] };
}

/** One role for each address. Where both PM and PM01 are in use, PM01 serves for both. */
function propose(addresses: string[]): string[] {
  const all = [...new Set(addresses.map((address) => canonical(address).split('.')[0] ?? ''))];
  const valid = all.filter(
    (id) => !isReserved(id) && configSchemaFor(FEATURES).safeParse({ roles: { [id]: {} } }).success,
  );
  const numbered = valid.filter((id) => familyOf(id) !== id);
  return [...new Set(valid.map((id) => rolesFor(id, numbered).sort()[0] ?? id))];
}

/** The Markdown files in the folders where role files are kept, the nearest folder first. */
function documentsOf(root: string, workspace: Workspace): string[] {
  const shared = subfolder(workspace.root, 'shared');
  const cursor = join(root, '.cursor', 'rules');
  const folders = [
    subfolder(workspace.root, 'roles'),
    workspace.root,
    shared && subfolder(shared, 'roles'),
    shared,
    subfolder(root, 'agents'),
    existsSync(cursor) && cursor,
  ];
  return folders.flatMap((folder) =>
    folder
      ? itemsIn(folder)
          .filter((item) => !item.isDirectory() && /\.mdc?$/i.test(item.name))
          .map(({ name }) => join(folder, name))
          .sort()
      : [],
  );
}

/** A role's own file, its work standards and the team's, and the rules. */
function promptOf(id: string, documents: string[], workspace: Workspace): string[] {
  const stem = (path: string): string => basename(path).replace(/\.mdc?$/i, '');
  const first = (fits: (name: string) => boolean): string | undefined =>
    documents.find((path) => fits(stem(path))) ?? documents.find((path) => fits(stem(path).replace(LANGUAGE, '')));
  const ownOrKin = (subject: (name: string) => string): string | undefined =>
    first((name) => canonical(subject(name)) === id) ?? first((name) => overlap(subject(name), id));
  const files = [
    ownOrKin((name) => name),
    ownOrKin((name) => (STANDARDS.test(name) ? name.replace(STANDARDS, '') : '')),
    first((name) => STANDARDS.test(name) && /^(?:team)?$/i.test(name.replace(STANDARDS, ''))),
    first((name) => RULES.test(name)),
  ];
  // Every role is given the workspace's rules.md in any case.
  return files.flatMap((path) => (path && path !== join(workspace.root, 'rules.md') ? path : []));
}

function configText({ workspace, roles }: Pick<Adopted, 'workspace' | 'roles'>, agent: string): string {
  const document = new Document({ workspace, agent, roles: {} });
  document.commentBefore = HEADER;
  for (const { id, prompt } of roles) {
    document.setIn(['roles', id], document.createNode(prompt.length > 0 ? { prompt } : {}, { flow: true }));
  }
  return document.toString({ lineWidth: 0 });
}
