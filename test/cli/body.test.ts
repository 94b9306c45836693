import { symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/scratch.ts';
import { makeTeam } from '../support/team.ts';

test('a role may pass its own report as a body, and no other file', async () => {
  const team = makeTeam({ roles: ['DEV01'], files: { 'ai_team/patrol_logs/roles/DEV01.md': 'Instructions' } });
  writeFiles(team.root, { '.env': 'secret', 'keys.yml': 'secret', 'old.md': 'secret', 'report.md': 'My report' });
  utimesSync(join(team.root, 'old.md'), 1000, 1000);
  symlinkSync('.env', join(team.root, 'link.md'));
  const send = (file: string, role = 'DEV01') =>
    team.cli(['send', 'ADMIN', 'Hello', '--body-file', file], { env: { AGENTTEAM_ROLE: role } });

  for (const refused of await Promise.all(['.env', 'keys.yml', 'old.md', 'link.md'].map((file) => send(file))))
    expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('only a .md or .txt file') });
  expect((await send('report.md')).stdout).toContain('-001-DEV01-to-ADMIN');
  expect((await send('keys.yml', 'ADMIN')).exitCode).toBe(0);
});
