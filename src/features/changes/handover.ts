import type { Entry } from '../../board/entry.ts';
import type { ProjectState } from '../../routing/plan-input.ts';
import { messageOf } from '../../support/errors.ts';
import { inert } from '../../support/text.ts';
import { diffFor, select } from './ticket-diff.ts';

/** A longer patch would crowd the newcomer's context, and it can ask for the rest. */
const MAX_CHARACTERS = 12_000;

/** What a task has changed so far, as Markdown for whoever takes it over. */
export async function changesSoFar({ project, board, history }: ProjectState, task: Entry): Promise<string> {
  try {
    const { patch, notes } = await diffFor(project, history, select({ board, history }, task, false));
    if (!patch) return 'No file has changed so far.';
    const shown = patch.length > MAX_CHARACTERS ? patch.slice(0, patch.lastIndexOf('\n', MAX_CHARACTERS) + 1) : patch;
    const fence = '`'.repeat(Math.max(2, ...(shown.match(/`+/g) ?? []).map((run) => run.length)) + 1);
    const rest = shown === patch ? [] : [`This is only the start; \`agentteam diff ${task.id}\` has all of it.`];
    return `${['What has changed so far is in your folder.', ...notes, ...rest].join(' ')}\n\n${fence}diff\n${inert(shown)}${fence}`;
  } catch (error) {
    return `What has changed so far cannot be shown: ${messageOf(error)}`;
  }
}
