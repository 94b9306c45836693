import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { storm } from '../faults/storm.ts';
import { REPOSITORY } from '../support/sandbox.ts';
import { scratch } from '../support/scratch.ts';

/** What a sender does that pastes, waits 300 ms and presses Enter. */
const UNGUARDED = [
  [
    'host/submit-prompt.ts',
    'role.keyboard.hold();',
    "role.pane.paste(submission.prompt); await pause(300); role.pane.write('\\r'); return 'unverified';",
  ],
  ['routing/readiness.ts', 'if (draft)', 'if (false)'],
];

test('with the guard taken out, the fault test answers dialogs and sends drafts', async () => {
  const copy = scratch();
  for (const part of ['src', 'bin', 'roles', 'scripts', 'package.json', 'tsconfig.json']) {
    cpSync(join(REPOSITORY, part), join(copy, part), { recursive: true });
  }
  symlinkSync(join(REPOSITORY, 'node_modules'), join(copy, 'node_modules'));
  for (const [file, guarded, unguarded] of UNGUARDED) {
    const source = readFileSync(join(copy, 'src', file), 'utf8');
    expect(source).toContain(guarded);
    writeFileSync(join(copy, 'src', file), source.replace(guarded, unguarded));
  }
  await execa(process.execPath, ['scripts/compile.mjs'], { cwd: copy });

  const { harm } = await storm({
    tickets: 120,
    seed: '1',
    command: [process.execPath, join(copy, 'bin/agentteam.js')],
    enough: ({ dialogsAnswered, draftsSent }) => dialogsAnswered.length > 0 && draftsSent.length > 0,
  });
  expect(harm.dialogsAnswered).not.toEqual([]);
  expect(harm.draftsSent).not.toEqual([]);
});
