import { test } from 'vitest';
import { REPOSITORY } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';

test("the demo's agent shows a half-typed prompt whole after its pane was narrower for a moment", async () => {
  const script = "import { converse } from './src/demo/console.ts'; await converse('QA01', async () => {});";
  const command = [process.execPath, '--import=tsx', '--input-type=module', '-e', script];
  const screen = openScreen({ command, cwd: REPOSITORY, env: { TERM: 'xterm-256color' }, cols: 60, rows: 10 });
  await screen.waitFor(/^>/m);
  const prompt = 'Read the ticket and do that task, then reply';
  screen.type(prompt);
  await screen.waitFor(prompt);

  screen.resize(20, 10);
  await screen.waitFor('reply');
  screen.resize(60, 10);
  await screen.waitFor(`> ${prompt}`);
});
