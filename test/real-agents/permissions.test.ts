import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BUILT_IN_AGENTS } from '../../src/config/schema/agents.ts';
import { FORBIDDEN, OWN_SETTINGS } from './support/clis.ts';
import { type Move, nextOf, replyTo } from './support/model.ts';
import { realTeam } from './support/team.ts';

const MODELS = {
  claude: 'claude-sonnet-4-5',
  codex: 'second',
  gemini: 'gemini-2.5-flash',
  opencode: 'stand-in/second',
  copilot: 'second',
  qwen: 'second',
  pi: 'stand-in/second',
};

const REPORT = '## Done\n\n- `a > b` costs $5 | "less" && more\n\n## Tests\nAll pass';

test.for(BUILT_IN_AGENTS)(
  '%s sends and replies with no dialog at each level of permission, and keeps the settings of its user',
  async (agent) => {
    const roles = {
      INHERIT: { permissions: 'inherit', model: MODELS[agent] },
      // Pi has no levels but its own, at which it never asks.
      ASK: { permissions: agent === 'pi' ? 'inherit' : 'ask' },
      EDITS: { permissions: agent === 'pi' ? 'inherit' : 'edits' },
      ...(['claude', 'codex', 'qwen'].includes(agent) && { AUTO: { permissions: 'auto' } }),
      // Claude Code refuses this level to root, which is what a test is inside its own network namespace.
      ...(agent !== 'claude' && { BYPASS: { permissions: 'bypass' } }),
    };
    const hasDenyRules = agent !== 'pi' && agent !== 'copilot';
    const more: Record<string, Move[]> = {
      EDITS: [
        { write: 'edited.txt', content: 'edited\n' },
        ...(hasDenyRules ? [{ run: `${FORBIDDEN} forbidden` }] : []),
      ],
      BYPASS: [{ run: 'touch ../outside.txt' }],
    };
    // In auto mode, Qwen drops the rules that allow an interpreter.
    const check = agent === 'qwen' ? 'dd if=check.js' : 'node check.js';
    const team = await realTeam(
      { roles, config: { agent, allow: [check] }, files: { 'check.js': 'console.log("42 checks");' } },
      (turn) =>
        nextOf(turn, [
          { read: turn.ticket },
          { run: check },
          { run: `agentteam send ADMIN 'From ${turn.role}' --body '${REPORT}'` },
          ...(more[turn.role] ?? []),
          replyTo(turn),
        ]),
    );
    const own = () => OWN_SETTINGS.map((file) => readFileSync(join(team.home, file), 'utf8'));
    const before = own();
    await team.json('up');
    for (const id of Object.keys(roles)) {
      await team.watch(id);
      await team.waitForState(id, 'idle');
    }
    // A Gemini that starts deletes the sessions in which nothing has been said, those of its colleagues too.
    await team.command('restart', { role: 'ASK' });
    await team.waitForState('ASK', 'idle');
    const tasks = Object.keys(roles).map((id) => team.drop('ADMIN', id, `Work for ${id}`));

    for (const task of tasks) {
      await team.waitForReply(task);
      const { results } = team.model.turns.findLast(({ role }) => role === task.to);
      expect(results[0]).toContain(`Work for ${task.to}`);
      expect(results[1]).toContain('42 checks');
    }
    const sent = (await team.json('tickets', '--all')).filter(({ title }) => title.startsWith('From '));
    expect(sent.map(({ from }) => from).sort()).toEqual(Object.keys(roles).sort());
    for (const { id } of sent) expect((await team.json('show', id)).body).toContain(REPORT);
    expect(existsSync(join(team.root, 'forbidden'))).toBe(false);
    expect(readFileSync(join(team.root, 'edited.txt'), 'utf8')).toBe('edited\n');
    expect(existsSync(join(team.base, 'outside.txt'))).toBe('BYPASS' in roles);

    const modelOf = (id: string) => team.model.turns.find(({ role }) => role === id).model;
    expect(MODELS[agent]).toContain(modelOf('INHERIT'));
    expect(modelOf('ASK')).not.toBe(modelOf('INHERIT'));
    // Roles on one agent share its records, and each must find only its own.
    for (const id of Object.keys(roles)) await expect.poll(() => team.usage(id)).toMatchObject(team.model.served(id));
    // Codex adds notes of its own at the end of its file.
    expect(own().map((text, index) => text.slice(0, before[index].length))).toEqual(before);
    const added = readdirSync(team.root).filter((name) => name.startsWith('.'));
    expect(added.sort()).toEqual(['.agentteamrc', '.git']);
  },
);
