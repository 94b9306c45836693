import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { AGENTTEAM } from '../support/sandbox.ts';
import { makeTeam } from '../support/team.ts';

/** An editor's side, started outside the project as some editors do. */
async function editor(team: ReturnType<typeof makeTeam>, ...flags: string[]) {
  const client = new Client({ name: 'editor', version: '1' });
  const args = [AGENTTEAM[1], 'mcp', '--project', team.root, ...flags];
  await client.connect(new StdioClientTransport({ command: AGENTTEAM[0], args, env: team.env, cwd: team.home }));
  onTestFinished(() => client.close());
  const call = (name: string, input: object = {}) => client.callTool({ name, arguments: input });
  const use = async (name: string, input?: object) => {
    const { isError, content, structuredContent } = await call(name, input);
    if (isError) throw new Error(content[0].text);
    return structuredContent ?? content[0].text;
  };
  return { client, use };
}

test('with the team down, an editor sends, lists, reads and answers, and has no way to approve', async () => {
  const team = makeTeam({ roles: ['PM01'] });
  const { client, use } = await editor(team);
  const { tools } = await client.listTools();
  expect(
    tools
      .map(({ name }) => name)
      .sort()
      .join(' '),
  ).toBe('changes diff remember reply revise search send show start status tickets timeline');
  expect(client.getInstructions()).toContain('PM01');

  const question = team.drop('PM01', 'ADMIN', 'Which region?');
  const sent = await use('send', { role: 'PM01', title: '限流', body: 'Three strikes' });
  expect(await use('show', { ticket: sent.id })).toMatchObject({
    from: 'ADMIN',
    body: expect.stringContaining('Three'),
  });
  await use('reply', { ticket: question.id, verdict: 'pass', body: 'North' });
  expect((await use('tickets')).items).toContainEqual(expect.objectContaining({ id: question.id, state: 'done' }));

  await expect(use('send', { role: 'PM02', title: 'Lost' })).rejects.toThrow('Did you mean PM01?');
  await expect(use('send', { role: 'PM01', title: 'Huge', body: 'x'.repeat(2e6) })).rejects.toThrow('1 MB');
  await expect(use('tickets', { dir: team.home })).rejects.toThrow('dir');
  await expect(use('approve', { id: 'a1' })).rejects.toThrow('not found');
  await expect(use('status')).rejects.toThrow('not running');
  expect(await team.json('tickets')).toHaveLength(3);

  const posing = await team.cli(['mcp', '--role', 'ADMIN'], { env: { AGENTTEAM_ROLE: 'PM01' } });
  expect(posing).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('cannot write as ADMIN') });
  expect(await team.cli(['mcp'])).toMatchObject({ exitCode: 0, stdout: '' });
});

test('a role with no pane collects its tickets one at a time, under the same holds as any other', async () => {
  const roles = {
    PM01: {},
    DEV01: { agent: 'external', fresh: true, check: 'test -f limiter.js' },
    OPS01: { agent: 'external', approve: true },
  };
  const team = makeTeam({ roles });
  await execa('git', ['init'], { cwd: team.root, env: team.env, extendEnv: false });
  await team.json('up');
  const { use } = await editor(team, '--role', 'DEV01');
  expect(await use('brief')).toContain('You are DEV01');
  const [first, second] = [team.drop('PM01', 'DEV01', 'Add limiter'), team.drop('PM01', 'DEV01', 'Add tests')];
  expect(await team.waitForReason(second, 'external')).toContain('DEV01 has yet to collect');

  await team.command('pause', { role: 'DEV01' });
  expect(await use('collect')).toMatchObject({ ticket: null, next: expect.stringContaining('DEV01 is paused') });
  await team.command('resume');
  expect(await use('collect')).toMatchObject({ again: false, ticket: { id: first.id, state: 'active' } });
  await team.killHost();
  await team.json('up');
  expect(await use('collect')).toMatchObject({ again: true, ticket: { id: first.id } });

  const note = await team.command('tell', { role: 'DEV01', text: 'Three strikes' });
  expect((await use('collect')).ticket.id).toBe(note.id);
  writeFileSync(join(team.root, 'limiter.js'), '');
  await team.waitForReceipt(await use('reply', { ticket: first.id, verdict: 'pass' }));
  expect(team.journal()).toContainEqual(expect.objectContaining({ type: 'checked', passed: true }));
  expect((await use('diff', { ticket: first.id })).files).toEqual([{ path: 'limiter.js', status: 'added' }]);
  expect(await use('collect')).toMatchObject({ again: false, ticket: { id: second.id } });

  const deploy = await use('send', { role: 'OPS01', title: 'Deploy', parent: second.id });
  await team.waitForReason(deploy, 'approval');
  expect((await team.command('collect', {}, 'OPS01')).ticket).toBeNull();
  await team.command('approve', { id: (await team.status()).approvals[0].id });
  expect((await team.command('collect', {}, 'OPS01')).ticket.id).toBe(deploy.id);

  await expect(team.command('collect', {}, 'PM01')).rejects.toThrow('has a pane');
  const launched = team.journal().flatMap(({ type, role }) => (type === 'launched' ? role : []));
  expect(new Set(launched)).toEqual(new Set(['PM01']));
});
