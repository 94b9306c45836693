import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { scratch } from './scratch.ts';

export const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
export const AGENTTEAM = [process.execPath, join(REPOSITORY, 'bin/agentteam.js')];

const AGENT_PROGRAMS = /^(?:claude|codex|gemini|opencode|cursor-agent|copilot|qwen|pi$|kimi|aider|agentteam)/;
let systemTools: string[] | undefined;

/** An empty project with a throwaway HOME, its own runtime folder, and no way to reach this machine's agents. */
export function sandbox(name = 'shop') {
  const base = scratch();
  const [root, home, bin, tmp] = [name, 'home', 'bin', 'tmp'].map((folder) => join(base, folder));
  for (const folder of [root, home, bin, tmp]) mkdirSync(folder);
  symlinkSync(process.execPath, join(bin, 'node'));
  const env: Record<string, string> = {
    PATH: [bin, ...toolFolders(bin)].join(':'),
    HOME: home,
    TMPDIR: tmp,
    LANG: 'C.UTF-8',
    TERM: 'xterm-256color',
    AGENTTEAM_RUNTIME_DIR: join(base, 'run'),
  };
  /** Runs the real command, and never throws. */
  const cli = (args: string[], options: { env?: Record<string, string>; input?: string; cwd?: string } = {}) =>
    execa(AGENTTEAM[0], [AGENTTEAM[1], ...args], {
      cwd: options.cwd ?? root,
      env: { ...env, ...options.env },
      extendEnv: false,
      input: options.input ?? '',
      reject: false,
    });
  /** Runs a command that must succeed, and returns its JSON. */
  const json = async (...args: string[]) => {
    const result = await cli([...args, '--json']);
    if (result.exitCode !== 0) throw new Error(`agentteam ${args.join(' ')} failed: ${result.stderr}`);
    return JSON.parse(result.stdout);
  };
  return { base, root, home, bin, tmp, env, cli, json };
}

/** The system's folders of tools. If an agent is installed among them, the other tools are linked one by one. */
function toolFolders(bin: string) {
  systemTools ??= ['/usr/bin', '/bin'].flatMap((folder) => readdirSync(folder).map((tool) => join(folder, tool)));
  const names = new Map(systemTools.map((path) => [path.split('/').at(-1) ?? '', path]));
  if (![...names.keys()].some((tool) => AGENT_PROGRAMS.test(tool))) return ['/usr/bin', '/bin'];
  for (const [tool, path] of names) {
    if (tool !== 'node' && !AGENT_PROGRAMS.test(tool)) symlinkSync(path, join(bin, tool));
  }
  return [];
}
