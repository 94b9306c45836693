import { posix } from 'node:path';

/** The folders of `src/`, lowest floor first. A folder may import its own floor and those below. */
const FLOORS = [
  ['support'],
  ['tickets', 'config', 'journal', 'terminal', 'git', 'forge'],
  ['board', 'agents'],
  ['routing', 'api'],
  ['host', 'team'],
  ['features'],
  ['commands', 'server'],
  ['cli', 'tui', 'web', 'mcp', 'demo'],
];

/** Each is a process of its own, so others reach it through `api/`. The value lists the files that start or embed it. */
const PROCESSES: Record<string, string[]> = {
  server: ['cli/processes.ts'],
  host: ['cli/processes.ts', 'commands/doctor/roles.ts'],
};

const SPECIFIER = /(?:\bfrom |\bimport |\bimport\(|\bdeclare module )'(\.[^']+)'/g;

/** What is wrong with the imports of these files, which are given by their paths from `src/`. */
export function importFaults(sources: Map<string, string>): string[] {
  const faults: string[] = [];
  const uses = new Map<string, Set<string>>();
  for (const [file, text] of sources) {
    if (floorOf(file) < 0) faults.push(`${file} is in a folder that has no floor.`);
    for (const [, specifier = ''] of text.matchAll(SPECIFIER)) {
      const target = posix.join(posix.dirname(file), specifier);
      const [from, to] = [folderOf(file), folderOf(target)];
      if (from === to || !sources.has(target)) continue;
      uses.set(from, (uses.get(from) ?? new Set<string>()).add(to));
      const fault = faultOf(file, target);
      if (fault) faults.push(`${file} imports ${target}, ${fault}.`);
    }
  }
  const circle = findCircle(uses);
  return circle ? [...faults, `These folders import each other in a circle: ${circle.join(' → ')}.`] : faults;
}

function faultOf(file: string, target: string): string | null {
  const folder = folderOf(target);
  if (floorOf(target) > floorOf(file)) return 'which is on a higher floor';
  if (PROCESSES[folder]?.includes(file) === false) return 'which runs in another process';
  if (!folder.startsWith('features/')) return null;
  return target === `${folder}/index.ts` ? null : `which is private to that feature: use ${folder}/index.ts`;
}

function floorOf(file: string): number {
  return FLOORS.findIndex((folders) => folders.includes(file.split('/')[0] ?? ''));
}

/** Each feature counts as a folder of its own. */
function folderOf(file: string): string {
  const parts = file.split('/');
  return parts.slice(0, parts[0] === 'features' && parts.length > 2 ? 2 : 1).join('/');
}

function findCircle(uses: Map<string, Set<string>>): string[] | null {
  const cleared = new Set<string>();
  const visit = (folder: string, path: string[]): string[] | null => {
    if (path.includes(folder)) return [...path.slice(path.indexOf(folder)), folder];
    if (cleared.has(folder)) return null;
    for (const next of uses.get(folder) ?? []) {
      const circle = visit(next, [...path, folder]);
      if (circle) return circle;
    }
    cleared.add(folder);
    return null;
  };
  return [...uses.keys()].map((folder) => visit(folder, [])).find(Boolean) ?? null;
}
