// Leaving a review for a shell or an editor, and coming back.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { UserError } from '../../support/errors.ts';
import { selfCommand } from '../../support/install.ts';
import { attempt } from '../ui.ts';
import type { Session } from './session.ts';

/** These take `+LINE` before the file. */
const GOES_TO_LINE = /(?:^|\/)(?:n?vim?|nano|emacs(?:client)?|micro|kak|hx|joe|mg)(?:\s|$)/;
/** What was printed would otherwise be covered at once. */
const PAUSE = `{ printf '\\nEnter goes back to the review. '; read -r _; }`;
/** Git opens the editor again for the message, and an empty one calls the commit off. */
const COMMIT = 'git diff --quiet -- "$1" || git commit --verbose --edit --message "Edit $1" -- "$1"';

export function tryChange(session: Session): void {
  inShell(session, `"$@"; ${PAUSE}`, tryCommand(session));
}

/** A change's file is opened in a worktree at its head, and an edit is committed onto its branch. */
export function openInEditor(session: Session): void {
  const { item, change } = session;
  if (!item?.file?.diff.blob)
    throw new UserError(item?.file ? 'This file was deleted.' : 'Move to a file first. J goes to the next.');
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
  const line = (item.kind === 'line' || item.kind === 'gap') && GOES_TO_LINE.test(editor) ? `+${item.new}` : '';
  // The editor is a command line, as it is for git. The path is an argument, so its name is never run.
  const edit = `${editor} ${line} "./$1"`;
  const { path } = item.file.diff;
  if (!change?.branch || change.state === 'merged') inShell(session, `${edit} || ${PAUSE}`, [path]);
  else
    inShell(session, `"$@" || ${PAUSE}`, [
      ...tryCommand(session),
      '--',
      'sh',
      '-c',
      `${edit} && { ${COMMIT}; }`,
      'sh',
      path,
    ]);
}

function tryCommand({ review }: Session): string[] {
  return [...selfCommand, 'try', review.ticket];
}

function inShell({ ui }: Session, script: string, args: string[]): void {
  const { project } = ui.store.getState().snapshot.status;
  const options = { cwd: project, env: { ...process.env, AGENTTEAM_PROJECT: project }, stdio: 'inherit' as const };
  attempt(ui, async () => {
    await ui.suspend(async () => void (await once(spawn('/bin/sh', ['-c', script, 'sh', ...args], options), 'exit')));
    return undefined;
  });
}
