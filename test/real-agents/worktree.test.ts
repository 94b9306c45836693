import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BUILT_IN_AGENTS } from '../../src/config/schema/agents.ts';
import { gitIn } from '../git/repository.ts';
import { playingRoles } from '../git/team.ts';
import { prepareClis } from './support/clis.ts';
import { nextOf, replyTo } from './support/model.ts';
import { realTeam } from './support/team.ts';

test.each(BUILT_IN_AGENTS)('%s reads its ticket, edits, sees its diff and replies from a worktree', async (agent) => {
  const real = await realTeam(
    {
      roles: { DEV01: { agent, owns: ['made.txt'] } },
      config: { isolation: 'worktree', permissions: agent === 'pi' ? 'inherit' : 'edits' },
      files: { 'ai_team/rules.md': 'Be brief.\n' },
    },
    (turn) =>
      nextOf(turn, [
        { read: turn.ticket },
        { write: 'made.txt', content: `${/watchword-\w+/.exec(turn.results[0] ?? '')?.[0]}\n` },
        { write: 'ai_team/team_workspace/notes.md', content: 'notes\n' },
        { run: 'agentteam diff 001' },
        replyTo(turn),
      ]),
  );
  const team = playingRoles(real);
  // Claude and Codex extend their trust in a repository to its worktrees. Gemini asks the person once more.
  if (agent === 'gemini') prepareClis(real, real.model.url, [team.root, join(team.home, '.local/share/agentteam')]);
  const git = gitIn(team.root);
  git('add', '-A');
  git('commit', '-qm', 'First');
  await team.json('up');
  await real.watch('DEV01');

  const task = team.drop('ADMIN', 'DEV01', 'Write down watchword-plum');
  await team.reaches(task, 'done');
  expect(real.model.turns.at(-1).results[3]).toContain('+watchword-plum');
  expect(git('show', `agentteam/${task.id}:made.txt`)).toBe('watchword-plum');
  expect(team.read('ai_team/team_workspace/notes.md')).toBe('notes\n');
  expect(existsSync(join(team.root, 'made.txt'))).toBe(false);
});
