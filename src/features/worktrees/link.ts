import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join, parse } from 'node:path';
import { type Repository, resolve } from '../../git/repository.ts';
import { git } from '../../git/run.ts';
import { createWhole } from '../../support/files.ts';
import { gitFolderOf } from '../../support/git-folder.ts';
import { CHECKOUT_FILE } from '../../support/project-root.ts';

const IGNORE_FILE = '.gitignore';
/** To git a link is a file. To Gemini, which refuses to read what is ignored, a link to a folder is a folder. */
const IGNORE_LINKS = '/*\n!/*/\n';

// A worktree has no workspace of its own. In its place is a folder that ignores itself, with a link to each thing in
// the real one, so that every path in a ticket or a prompt means the same in all checkouts.

/** Whether a worktree's folder holds just the links that it should. It is asked often, and runs no git. */
export function isLinked(copy: string, workspace: string): boolean {
  if (!existsSync(join(copy, IGNORE_FILE))) return false;
  const items = readdirSync(copy, { withFileTypes: true });
  const names = new Set(items.map(({ name }) => name));
  const allLinks = items.every((item) => item.isSymbolicLink() || item.name === IGNORE_FILE);
  return allLinks && readdirSync(workspace).every((name) => names.has(name));
}

/** Makes the links. Whatever was written in their place, such as a ticket, first moves to the real workspace. */
export async function linkWorkspace(worktree: Repository, main: Repository): Promise<void> {
  const gitFolder = gitFolderOf(worktree.top);
  if (gitFolder) writeFileSync(join(gitFolder, CHECKOUT_FILE), main.top);
  for (const folder of worktree.excluded) {
    const [copy, real] = [join(worktree.top, folder), join(main.top, folder)];
    mkdirSync(copy, { recursive: true });
    await rescue(worktree, main, folder, IGNORE_FILE);
    rmSync(join(copy, IGNORE_FILE), { force: true });
    writeFileSync(join(copy, IGNORE_FILE), IGNORE_LINKS);
    const present = new Set(readdirSync(copy));
    for (const name of readdirSync(real)) if (!present.has(name)) symlinkSync(join(real, name), join(copy, name));
  }
}

async function rescue(worktree: Repository, main: Repository, folder: string, spared?: string): Promise<void> {
  for (const item of readdirSync(join(worktree.top, folder), { withFileTypes: true })) {
    const path = join(folder, item.name);
    const source = join(worktree.top, path);
    if (item.isDirectory()) {
      await rescue(worktree, main, path);
      if (readdirSync(source).length === 0) rmdirSync(source);
    } else if (item.isFile() && item.name !== spared) {
      // An old ticket that the agent's own git brought back must not go out again.
      const committed =
        (await resolve(worktree, `HEAD:${path}`)) === (await git(worktree, ['hash-object', '--', path]));
      if (!committed) placeBeside(join(main.top, path), readFileSync(source));
      rmSync(source);
    }
  }
}

/** Never replaces a file. Another of the same name gets the suffix that a further message would. */
function placeBeside(path: string, content: Buffer): void {
  const { dir, name, ext } = parse(path);
  for (let copy = 1; ; copy++) {
    const target = copy === 1 ? path : join(dir, `${name}-${copy}${ext}`);
    if (createWhole(target, content) || readFileSync(target).equals(content)) return;
  }
}
