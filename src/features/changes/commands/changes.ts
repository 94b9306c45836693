import { existsSync } from 'node:fs';
import * as z from 'zod';
import { callCommand, connect } from '../../../api/client.ts';
import { tipOf } from '../../../git/branches.ts';
import { columns } from '../../../support/columns.ts';
import { inert, oneLine } from '../../../support/text.ts';
import { localDate } from '../../../support/time.ts';
import { defineCommand, type FilesCall, type ServerCall } from '../../../team/command.ts';
import { isPerson } from '../../../tickets/address.ts';
import { copiesIn } from '../../../tickets/copies.ts';
import { type Change, changesIn, isClosed } from '../change.ts';
import { GitHistory } from '../history.ts';
import { observed } from '../observe.ts';
import { repositoryOf } from '../project.ts';
import { refreshPullRequests } from '../pull-requests/follow.ts';

export const changesCommand = defineCommand({
  name: 'changes',
  summary: 'List the changes that are under way or wait for you',
  where: 'files',
  readOnly: true,
  mcp: 'anyone',
  input: z.object({ all: z.boolean().default(false).describe('the merged and cancelled ones too') }),
  async run({ all }, call) {
    let listed = await listChanges(call);
    // The server asks only now and then, and the person may have merged a pull request a moment ago.
    if (!('team' in call) && isPerson(call.caller) && listed.some((it) => it.url && !isClosed(it))) {
      await refreshPullRequests(await observed(call));
      listed = await listChanges(call);
    }
    if (!('team' in call) && isPerson(call.caller)) await tellOfDeleted(call);
    // The server is asked for its list on every `show`, and must not stop to read the history.
    if (!all || 'team' in call || !call.records().board.older)
      return listed.filter((change) => all || !isClosed(change));
    const ids = new Set(listed.map(({ id }) => id));
    const older = changesIn({ ...call.allRecords(), project: call.project }).filter(({ id }) => !ids.has(id));
    return [...older, ...listed].sort((a, b) => a.since - b.since);
  },
  print: (changes, given) =>
    changes.length > 0
      ? columns(changes.map((change) => [nameOf(change), change.state, summaryOf(change)]))
      : `There are no ${given?.all ? '' : 'open '}changes. \`agentteam do "What you want"\` starts one.`,
});

/** A change is listed by its tickets, which `git clean -x` deletes. Without a word it would seem to be gone for good. */
async function tellOfDeleted({ project, records }: FilesCall): Promise<void> {
  const absent = copiesIn(project.workspace).filter(({ original }) => !existsSync(original));
  for (const { id } of absent) {
    const { board, history } = records();
    const record = board.has(id) ? undefined : history.of(GitHistory).changes.records.get(id);
    if (!record || record.merged || !(await tipOf(await repositoryOf(project), record.branch))) continue;
    const text = `The tickets of the change on ${record.branch} were deleted. \`agentteam restore\` brings it back.`;
    process.stderr.write(`${inert(text)}\n`);
  }
}

/** A number alone means the newest ticket that has it, so a change from another day needs its date. */
export function nameOf({ id, seq }: Pick<Change, 'id' | 'seq'>): string {
  const dated = /\d{8}-[^-]+/.exec(id)?.[0] ?? id;
  return dated.startsWith(localDate(Date.now())) ? seq : dated;
}

function summaryOf({ title, stat, detail }: Change): string {
  return oneLine([title, stat && `+${stat.added} −${stat.removed}`, detail].filter(Boolean).join(' · '));
}

/** The changes of the working set, from the server if it answers: only it knows what the roles are doing. */
export async function listChanges(call: FilesCall | ServerCall): Promise<Change[]> {
  // A sandbox may refuse us the socket.
  const client = 'team' in call ? null : await connect(call.project.root).catch(() => null);
  const live = client && (await callCommand(client, 'changes', { all: true }, call.caller).catch(() => null));
  client?.close();
  return (live as Change[] | null) ?? changesIn(await observed(call));
}
