import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { AGENTTEAM } from '../support/sandbox.ts';
import { openScreen } from '../support/screen.ts';
import { makeTeam } from '../support/team.ts';

const SHELLS = {
  bash: [['bash', '--norc'], 'eval "$(agentteam completion bash)"'],
  zsh: [['zsh', '-f'], 'autoload compinit; compinit -u; eval "$(agentteam completion zsh)"'],
  fish: [['fish', '--no-config'], 'set fish_autosuggestion_enabled 0; agentteam completion fish | source'],
} as const;

test.each(Object.keys(SHELLS))('Tab in %s completes commands, flags, roles, changes and files', async (shell) => {
  const team = makeTeam({
    roles: { PM01: {}, DEV: { pool: 2 } },
    config: { workflows: { job: { steps: [{ id: 'build', role: 'DEV' }] } } },
    files: { 'backlog.json': '[]' },
  });
  await team.json('start', 'job', 'Quote $(touch pwned) `touch pwned`: it');
  // Only completion is real. Any other command line is printed, so that the test sees what Tab made of it.
  const shim = `#!/bin/sh\ncase $1 in complet*) exec ${AGENTTEAM.join(' ')} "$@";; *) echo "[$*]";; esac\n`;
  writeFileSync(join(team.bin, 'agentteam'), shim, { mode: 0o755 });
  const [command, load] = SHELLS[shell];
  const screen = openScreen({ command: [...command], cwd: team.root, env: team.env, rows: 60 });
  await screen.waitFor(/\S/);
  screen.press(`${load}; agentteam loaded`, 'Enter');
  await screen.waitFor('[loaded]');

  for (const [typed, completed] of [
    ['resta', 'restart'],
    ['restart --f', 'restart --fresh'],
    ['restart --fresh P', 'restart --fresh PM01'],
    ['reassign DEV02 --to P', 'reassign DEV02 --to PM01'],
    ['send --body text P', 'send --body text PM01'],
    ['merge ', 'merge 001'],
    ['start j', 'start job'],
    ['do x --workflow s', 'do x --workflow solo'],
    ['init --agent=cod', 'init --agent=codex'],
    ['reply 001 --verdict q', 'reply 001 --verdict question'],
    ['run backl', 'run backlog.json'],
  ]) {
    screen.press(`agentteam ${typed}`, '\t', 'Enter');
    await screen.waitFor(`[${completed}]`);
  }
  expect(existsSync(join(team.root, 'pwned'))).toBe(false);
});
