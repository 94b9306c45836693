import { join } from 'node:path';
import { expect, test } from 'vitest';
import { editsFor, FILES, threeChanges } from '../features/changes/three-changes.ts';
import { gitIn } from '../git/repository.ts';
import { withGitHub } from '../support/github.ts';
import { prepareClis } from './support/clis.ts';
import { nextOf, replyTo } from './support/model.ts';
import { realTeam } from './support/team.ts';

test('three CLIs build a change each at once: one merged, one published, one cancelled', {
  timeout: 400_000,
}, async () => {
  const check = 'grep -qx committed notes.txt';
  const roles = {
    DEV01: { agent: 'claude', check },
    DEV02: { agent: 'codex', check },
    DEV03: { agent: 'gemini', check },
  };
  const builders = new Set<string>();
  let allHaveBegun = () => {};
  const together = new Promise<void>((resolve) => {
    allHaveBegun = resolve;
  });
  const real = await realTeam(
    { roles, config: { isolation: 'worktree', permissions: 'edits' }, files: FILES },
    async (turn) => {
      if (!turn.ticket) return { say: 'Noted.' };
      if (builders.add(turn.agent).size === 3) allHaveBegun();
      await together;
      const edits = Object.entries(editsFor(turn.results[0] ?? ''));
      // Claude writes over a file only once it has read it.
      const moves = edits.flatMap(([file, content]) => [{ read: file }, { write: file, content }]);
      return nextOf(turn, [{ read: turn.ticket }, ...moves, replyTo(turn)]);
    },
  );
  prepareClis(real, real.model.url, [real.root, join(real.home, '.local/share/agentteam')]);
  const git = gitIn(real.root);
  git('symbolic-ref', 'HEAD', 'refs/heads/main');
  git('add', '-A');
  git('commit', '-qm', 'First');

  await threeChanges({ ...real, git }, await withGitHub(real));
  expect([...builders].sort()).toEqual(['claude', 'codex', 'gemini']);
});
