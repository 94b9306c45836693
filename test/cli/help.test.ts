import { expect, test } from 'vitest';
import { buildProgram, CLI_GROUPS } from '../../src/cli/program.ts';

test('help leads with the commands that most people need, and names every other one once', () => {
  const [, , mostUsed, others] = buildProgram().helpInformation().split('\n\n');
  const first = mostUsed.match(/(?<=^ {2})[a-z]+/gm);
  const rest = others.replace('Other commands:', '').match(/(?<= )[a-z][a-z-]*/g);
  const visible = Object.values(CLI_GROUPS).flatMap((commands) => commands.filter(({ hidden }) => !hidden));

  expect(first).toEqual(['do', 'changes', 'review', 'merge', 'inbox', 'init', 'tui']);
  expect([...first, ...rest].sort()).toEqual(visible.map(({ name }) => name).sort());
});

test("a command's own help has its arguments and flags", () => {
  const merge = buildProgram().commands.find((command) => command.name() === 'merge');
  expect(merge.helpInformation()).toMatch(/^Usage: agentteam merge \[options\] <ticket>.*--squash/s);
});
