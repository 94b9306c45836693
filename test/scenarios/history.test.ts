import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recorder } from '../support/recorder.ts';
import { writeFiles } from '../support/scratch.ts';
import { startTeam } from '../support/team.ts';

test("search and copy reach what a full-screen agent said earlier, through the agent's own records", async () => {
  const claude = { command: recorder('\x1b[?1049h').command };
  const team = await startTeam({ roles: { PM01: { agent: 'claude' } }, config: { agents: { claude } } });
  const { conversation } = team.journal().find(({ type }) => type === 'launched');
  const error = `TypeError: 限流 ${'is not a function, '.repeat(5)}at login.js`;
  const said = [
    { type: 'user', message: { content: 'Run the tests' } },
    { type: 'assistant', message: { content: [{ type: 'tool_use', name: 'Bash', input: { command: 'npm test' } }] } },
    { type: 'user', message: { content: [{ type: 'tool_result', content: `\x1b]0;renamed\x07\n${error}` }] } },
    { type: 'assistant', message: { content: [{ type: 'text', text: 'more\n'.repeat(100) }] } },
  ];
  const records = said.map((line) => `${JSON.stringify(line)}\n`).join('');
  writeFiles(join(team.home, '.claude/projects/shop'), { [`${conversation}.jsonl`]: `${records}{"torn` });
  const screen = await team.attach({ cols: 80, rows: 24 });
  await screen.waitFor('ready PM01');

  screen.type('\x02[?typeerr\r');
  await screen.waitFor(/> Run the tests.*● Bash npm test.*␛\]0;renamed␇.*TypeError: 限流/s);
  screen.type('Vjjy');
  await expect.poll(() => screen.clipboard).toEqual([error]);
  expect((await team.cli(['capture', 'PM01', '--history'])).stdout).toMatch(/^> Run the tests\n● Bash npm test\n/);
});
