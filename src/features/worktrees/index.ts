// Makes a worktree fit to work in: copies, setup, and nothing left over from another change. It has no record in the
// list of features, as `changes` and `checks` decide when a worktree is prepared.

export { pathsToCopy } from './copies.ts';
export { isLinked, linkWorkspace } from './link.ts';
export { isLockfile } from './lockfiles.ts';
export { copiedInto } from './preparation-file.ts';
export { isSetUp, prepareFor, SetupError, setUp, type Workplace } from './prepare.ts';
export { removeSpareWorktree, spareNameOf, spareWorktreeOf, withSpareWorktree } from './spare.ts';
