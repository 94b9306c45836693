import { dirname } from 'node:path';
import { execaSync } from 'execa';

/**
 * Whether a file holds a text that was once committed, staged or stashed. Unlike a comparison with HEAD, this is right
 * even while a `git switch` is half done. False outside git.
 */
export function isKnownToGit(file: string): boolean {
  const git = (...args: string[]) => execaSync('git', args, { cwd: dirname(file), reject: false, timeout: 5000 });
  const hash = git('hash-object', '--', file);
  return !hash.failed && !git('cat-file', '-e', hash.stdout).failed;
}
