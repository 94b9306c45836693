import { expect, onTestFinished, test } from 'vitest';
import { callCommand, connect } from '../../src/api/client.ts';
import * as contract from '../../src/api/contract.ts';
import { mergeSnapshot } from '../../src/api/snapshot-changes.ts';
import { startTeam } from '../support/team.ts';

test("a client's snapshot shows what a command did by the time of its answer, however fast commands follow", async () => {
  const team = await startTeam({ roles: ['PM01'] });
  await team.waitForState('PM01', 'idle');
  const client = await connect(team.root);
  onTestFinished(client.close);
  let { snapshot } = await client.rpc.sendRequest(contract.attach);
  client.rpc.onNotification(contract.snapshot, (changes) => {
    snapshot = mergeSnapshot(snapshot, changes);
  });

  const shown = [];
  for (const command of ['pause', 'resume', 'pause', 'resume']) {
    await callCommand(client, command, { role: 'PM01' }, 'ADMIN');
    shown.push(snapshot.status.roles[0].paused);
  }
  expect(shown).toEqual([true, false, true, false]);
});
