import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BUILT_IN_AGENTS } from '../../src/config/schema/agents.ts';
import { gitIn } from '../git/repository.ts';
import { prepareClis } from './support/clis.ts';
import { nextOf, replyTo } from './support/model.ts';
import { realTeam } from './support/team.ts';

const LIST = JSON.stringify(['plum', 'pear'].map((id) => ({ id, title: `Write down watchword-${id}`, passes: false })));

test.each(BUILT_IN_AGENTS)(
  '%s works through a backlog in fresh conversations, within a limit of tokens',
  async (agent) => {
    const team = await realTeam(
      {
        roles: { DEV01: { agent } },
        config: {
          isolation: 'worktree',
          permissions: agent === 'pi' ? 'inherit' : 'edits',
          workflows: { solo: { steps: [{ id: 'build', role: 'DEV01' }] } },
        },
        files: { 'feature_list.json': LIST },
      },
      (turn) => {
        const [, word] = /watchword-(\w+)/.exec(turn.results[0] ?? '') ?? [];
        const [current, committed] = turn.results[0]?.match(/[\w/]*progress\.txt/g) ?? [];
        return nextOf(turn, [
          { read: turn.ticket },
          { read: agent === 'gemini' ? committed : current },
          { write: `${word}.txt`, content: `${word}\n` },
          replyTo(turn, `**Handover**: ${word} is ripe`),
        ]);
      },
    );
    // Gemini does not extend its trust in a repository to the worktrees.
    if (agent === 'gemini') prepareClis(team, team.model.url, [team.root, join(team.home, '.local/share/agentteam')]);
    const git = gitIn(team.root);
    git('add', '-A');
    git('commit', '-qm', 'First');

    const limited = await team.cli(['run', '--max-tokens', '1k']);
    expect(limited).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('its limit of 1k tokens') });
    expect(await team.json('run')).toMatchObject({ passed: 2 });
    expect(git('log', '-2', '--format=%s')).toBe('Write down watchword-pear (pear)\nWrite down watchword-plum (plum)');
    expect(git('show', 'HEAD:pear.txt')).toBe('pear');

    const { turns } = team.model;
    expect(turns.at(-1).results[1]).toContain('plum is ripe');
    expect(turns.findLast(({ results }) => results.length === 0).context).not.toContain('plum is ripe');
  },
);
