import { once } from 'node:events';
import { accessSync, constants, existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { requireRoot } from '../../api/current-root.ts';
import { runtimeFile } from '../../api/runtime.ts';
import { instructionsFor } from '../../config/instructions.ts';
import { type Project, requireConfigFile } from '../../config/project.ts';
import { loadProject } from '../../features/load.ts';
import { UserError } from '../../support/errors.ts';
import { packageRoot } from '../../support/install.ts';
import { explain } from '../../support/native-modules.ts';
import { plural } from '../../support/text.ts';
import type { Finding } from './doctor.ts';
import { isOlder } from './versions.ts';

/** The first with `merge-tree --write-tree`. */
const LEAST_GIT = '2.38';
const PTY_TIMEOUT_MS = 10_000;

export function checkMachine(): Promise<Finding[]> {
  return Promise.all([attempt('node', nodeVersion), attempt('pty', tryPty), attempt('git', gitVersion, 'warning')]);
}

export async function checkProject(cwd: string): Promise<{ project?: Project; findings: Finding[] }> {
  const loaded: { project?: Project } = {};
  const config = await attempt('config', () => {
    const root = requireRoot(cwd);
    const file = requireConfigFile(root);
    const project = loadProject(root);
    for (const role of project.roles) instructionsFor(project, role);
    loaded.project = project;
    return `${file}, ${plural(project.roles.length, 'role')}`;
  });
  const { project } = loaded;
  return { project, findings: project ? [config, await attempt('folders', () => tryFolders(project))] : [config] };
}

async function attempt(
  check: string,
  probe: () => string | Promise<string>,
  otherwise: Finding['result'] = 'failed',
): Promise<Finding> {
  try {
    return { check, result: 'ok', detail: await probe() };
  } catch (error) {
    return { check, result: otherwise, detail: explain(error) };
  }
}

function nodeVersion(): string {
  const least = JSON.parse(readFileSync(join(packageRoot, 'package.json'), 'utf8')).engines.node.replace('>=', '');
  const { node } = process.versions;
  if (!isOlder(node, least)) return node;
  throw new UserError(`${node} is too old. Install Node ${least} or later.`);
}

async function tryPty(): Promise<string> {
  // Loaded here, because a native module that does not load is one of the things to find out.
  const { Pane } = await import('../../terminal/pane.ts');
  const pane = new Pane();
  pane.start({ command: ['/bin/sh', '-c', 'test -t 0'], cwd: '/', env: {} });
  const [cause] = await once(pane, 'exit', { signal: AbortSignal.timeout(PTY_TIMEOUT_MS) });
  if (cause !== 'exit code 0') throw new UserError(`A shell on a pseudo-terminal ended with ${cause}.`);
  return 'a program runs on a pseudo-terminal';
}

async function gitVersion(): Promise<string> {
  const { failed, stdout } = await execa('git', ['--version'], { reject: false });
  if (failed) throw new UserError('It does not run. Tickets work without it; diff, undo and worktrees do not.');
  const version = stdout.replace('git version ', '');
  if (!isOlder(version, LEAST_GIT)) return version;
  throw new UserError(`${version} is too old for undo and merge. Install git ${LEAST_GIT} or later.`);
}

function tryFolders({ root, workspace }: Project): string {
  for (const wanted of [workspace.tasks, workspace.logs]) {
    // One that is missing is made when it is needed, inside the nearest that exists.
    let folder = wanted;
    while (!existsSync(folder)) folder = dirname(folder);
    if (!statSync(folder).isDirectory()) throw new UserError(`${folder} is a file, and a folder is needed there.`);
    accessSync(folder, constants.W_OK | constants.X_OK);
  }
  return `${workspace.root} and ${dirname(runtimeFile(root, 'sock'))} can be written to`;
}
