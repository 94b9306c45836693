import { setTimeout as sleep } from 'node:timers/promises';
import type { Entry } from '../../board/entry.ts';
import { checkedOutAt } from '../../git/branches.ts';
import { keepTree } from '../../git/checkpoint.ts';
import { isAncestor, treeOf } from '../../git/commits.ts';
import type { Duty, LiveTeam } from '../../team/live-team.ts';
import { changeBelow, checksOf, describeChange, nextChore } from './change.ts';
import { listedRecords, movedTo, setSpan, spanOf } from './change-branch.ts';
import type { ChangeRecord } from './change-history.ts';
import { checkCommit } from './check-commit.ts';
import { GitHistory } from './history.ts';
import { projectPath, repositoryOf } from './project.ts';
import { rebase } from './rebase.ts';
import { checkingHostOf } from './remote-code.ts';
import { targetOf } from './update.ts';

const CHECKED_OUT_WAIT_MS = 1000;

/** Makes ready the changes whose steps have passed: moves each along with its stack, and checks a head that is new. */
export const finishChanges: Duty = (team, state) => {
  for (const record of listedRecords(state)) {
    const request = state.board.get(record.change);
    const chore = request && nextChore(request, state);
    if (!request || !chore) continue;
    const where = chore === 'check' && checkingHostOf(request, state);
    if (chore === 'check')
      team.inBackground(`check a change${where ? ` on ${where}` : ''}`, () => checkHead(team, request, record));
    else team.inBackground(`move ${request.id}`, () => moveAlong(team, request, record));
  }
};

/** Takes back word that a change is not ready, once it has stopped waiting. */
export const withdrawNotices: Duty = (team, state) => {
  for (const key of [...state.history.notices.open.keys()]) {
    const request = key.startsWith('change:') && state.board.get(key.split(':')[1] ?? '');
    if (request && !describeChange(request, state).waiting) team.record({ type: 'dismissed', key });
  }
};

async function checkHead(team: LiveTeam, request: Entry, { change, head }: ChangeRecord): Promise<void> {
  const state = team.store.getState();
  if (!head) return;
  const commands = checksOf(request, state);
  const results = await checkCommit(state, (it) => team.runShell(it), {
    purpose: 'check',
    request,
    commit: head,
    commands,
  });
  // Its result would replace that of a later head.
  if (state.history.of(GitHistory).changes.records.get(change)?.head !== head) return;
  team.record({ type: 'change-checked', change, head, results });
  tellIfWaiting(team, change, `check:${head}`);
}

async function moveAlong(team: LiveTeam, request: Entry, record: ChangeRecord): Promise<void> {
  const { change, branch } = record;
  const main = await repositoryOf(team.store.getState().project);
  const isCheckedOut = await team.withGitLock(async () => {
    const state = team.refresh();
    const span = await spanOf(main, record);
    if (!span || nextChore(state.board.get(change) ?? request, state) !== 'move') return false;
    const [below, target] = [changeBelow(record, state), await targetOf(main, record, state)];
    // On a base that has all it builds on, it is like any other change.
    if (below ? span.start !== target : !(await isAncestor(main, span.start, target))) {
      if (await checkedOutAt(main, branch)) return true;
      const moved = await rebase(main, span, target);
      if ('conflicts' in moved) {
        team.record({
          type: 'change-conflicted',
          change,
          target,
          files: moved.conflicts.map((path) => projectPath(main, path)),
        });
        tellIfWaiting(team, change, `conflict:${span.head}:${target}`);
        return false;
      }
      await keepTree(main, await treeOf(main, span.head), `${change} before it was moved`, span.head);
      await setSpan(main, record, { start: target, head: moved.head }, span.head);
      team.record({ ...(await movedTo(main, change, { start: target, head: moved.head })), clean: true });
    } else if (span.start !== record.start || span.head !== record.head) {
      team.record(await movedTo(main, change, span));
    }
    if (record.after !== below?.change) team.record({ type: 'change-restacked', change, after: below?.change });
    return false;
  });
  if (!isCheckedOut) return;
  const text = `${request.ticket.seq} cannot be moved along with its stack while ${branch} is checked out. Run \`git switch --detach\` there.`;
  team.tell({ key: `checked-out:${change}:${record.head}`, text, ticket: change });
  await sleep(CHECKED_OUT_WAIT_MS);
}

function tellIfWaiting(team: LiveTeam, change: string, key: string): void {
  const state = team.refresh();
  const request = state.board.get(change);
  const { seq, waiting } = request ? describeChange(request, state) : { seq: '', waiting: null };
  if (waiting) team.tell({ key: `change:${change}:${key}`, text: `${seq} is not ready: ${waiting}`, ticket: change });
}
