import { appendFileSync, existsSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Project } from '../../config/project.ts';
import { decode, oneLine } from '../../support/text.ts';
import { filesBelow } from '../../tickets/folder.ts';
import type { Workspace } from '../../tickets/workspace.ts';

const LARGEST_MEMORY = 1024 * 1024;

export interface Memory {
  path: string;
  title: string;
  text: string;
}

/** The text files under `memories/`, by name. */
export function readMemories(workspace: Workspace): Memory[] {
  return [...filesBelow(join(workspace.root, 'memories'))]
    .filter(({ fileName }) => /^[^.].*\.(?:md|txt|ya?ml|json)$/i.test(fileName))
    .map(({ folder, fileName }) => join(folder, fileName))
    .filter((path) => existsSync(path) && statSync(path).isFile() && statSync(path).size <= LARGEST_MEMORY)
    .sort()
    .map((path) => {
      const text = decode(readFileSync(path));
      return { path, text, title: oneLine(/^#+ (.{1,100})/m.exec(text)?.[1] ?? '') };
    });
}

/** Adds a dated line to the team's decisions, and returns the file. */
export function rememberDecision(workspace: Workspace, who: string, text: string): string {
  const folder = join(workspace.root, 'memories');
  const path = join(folder, 'decisions.md');
  mkdirSync(folder, { recursive: true });
  const lastByte = existsSync(path) ? readFileSync(path).at(-1) : undefined;
  const lead = lastByte === undefined ? '# Decisions\n\n' : lastByte === 0x0a ? '' : '\n';
  const date = new Date().toLocaleDateString('sv');
  appendFileSync(path, `${lead}- ${date} ${who}: ${text.trim().replace(/\r?\n/g, '\n  ')}\n`, { flush: true });
  return path;
}

/** Only an index, so that a role reads a memory when it needs it and pays for none otherwise. */
export function memoryIndex({ root, workspace }: Project): string {
  const lines = readMemories(workspace).map(({ path, title }) => `- ${relative(root, path)}${title && `: ${title}`}`);
  return lines.length > 0
    ? `# What the team knows\n\nRead one of these when your task touches it.\n\n${lines.join('\n')}`
    : '';
}
