import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { relative } from 'node:path';
import type { Project } from '../config/project.ts';
import { isIgnored, openRepository, type Repository } from '../git/repository.ts';
import { UserError } from '../support/errors.ts';

/** The person's checkout, with the tickets kept out of all that we do to it. */
export async function repositoryOf({ root, workspace }: Project): Promise<Repository> {
  const holdsProject = !relative(workspace.root, root).startsWith('..');
  const repository = await openRepository(root, holdsProject ? [workspace.tasks, workspace.logs] : [workspace.root]);
  if (!repository.prefix) return repository;
  const advice = `Run \`git init\` in ${root} to give it a repository of its own.`;
  // People keep their dotfiles so, and a checkpoint would copy all that they own.
  if (repository.top === (await realpath(homedir()).catch(() => null))) {
    throw new UserError(`The repository around the project is your home folder. ${advice}`);
  }
  if (await isIgnored(repository, repository.prefix)) {
    throw new UserError(`The repository at ${repository.top} ignores the project. ${advice}`);
  }
  return repository;
}
