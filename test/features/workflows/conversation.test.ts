import { expect, test } from 'vitest';
import { ticketBoard } from '../../support/play.ts';
import { startTeam } from '../../support/team.ts';
import { until } from '../../support/wait.ts';

const steps = [
  { id: 'build', role: 'DEV01', sections: ['Risks'] },
  { id: 'deploy', role: 'DEV01', approve: true, on_fail: 'build', prompt: 'Deploy it to staging.' },
  { id: 'accept', role: 'PM01', summary: true },
];

/** Roles with no pane, which take their turns when the test says, and exactly as a pane would get them. */
async function startPlay() {
  const roles = { PM01: { agent: 'external' }, DEV01: { agent: 'external' } };
  const workflows = {
    feature: { steps },
    quick: { steps: steps.slice(2) },
    plain: { steps: [{ id: 'do', role: 'DEV01' }] },
  };
  const team = await startTeam({ roles, config: { workflows } });
  const turn = (role: string) =>
    until(
      async () => (await team.command('collect', { batch: true }, role)).batch,
      () => `a turn of ${role} among ${ticketBoard(team).describe()}`,
      50,
    );
  const reply = (role: string, { id }, verdict?: string, body = '') =>
    team.command('reply', { ticket: id, verdict, body }, role);
  const start = (workflow: string, title: string, body = '') =>
    team.command('start', { workflow, title, body }, 'PM01');
  const toPerson = () =>
    ticketBoard(team)
      .entries()
      .filter(({ ticket, withheld }) => ticket.to === 'ADMIN' && !withheld);
  team.drop('ADMIN', 'PM01', 'Throttle logins, and log them');
  await turn('PM01');
  return { team, turn, reply, start, toPerson };
}

test('each step gets one current request, and the person one summary that the lead wrote once', async () => {
  const { team, turn, reply, start, toPerson } = await startPlay();
  const run = await start('feature', 'Throttle', '## Checklist\n\n- Lock after three tries');
  expect(run.next).toContain('Your steps (accept), questions and a failure come as prompts');
  await start('quick', 'Log');
  await reply('PM01', (await turn('PM01'))[0], 'pass', 'Logins are logged.');

  const [build] = await turn('DEV01');
  expect((await reply('DEV01', build, 'blocked', 'No database')).next).toMatch(/^This goes to PM01.*go on with \d+/);
  expect((await turn('PM01'))[0]).toMatchObject({
    body: expect.stringMatching(/DEV01 is blocked on Throttle.*No database.*The person has this too/s),
    next: expect.stringContaining('Remove what blocks this task'),
  });
  expect((await reply('PM01', run, undefined, 'Use the one in memory')).next).toContain('002 goes on with this answer');
  expect((await turn('DEV01'))[0].next).toContain('Go on with task');
  expect((await reply('DEV01', build, 'pass', 'Done')).next).toContain('It lacks `## Risks`');
  await reply('DEV01', build, 'pass', '## Risks');

  const approval = () =>
    until(
      async () => (await team.status()).approvals[0],
      () => 'an approval',
      50,
    );
  await team.command('reject', { id: (await approval()).id, reason: 'Five tries, not three' });
  const [again] = await turn('DEV01');
  expect(again.body).toContain('## Request\n\nPM01 asked for this, before the amendments below:\n\n> ## Checklist');
  expect(again.body).toMatch(
    /it wins.*DEV01 was blocked.*PM01 answered.*in memory.*The person rejected the step deploy.*Five tries/s,
  );
  await reply('DEV01', again, 'pass', '## Risks');
  await team.command('approve', { id: (await approval()).id });
  await reply('DEV01', (await turn('DEV01'))[0], 'pass');

  const [accept] = await turn('PM01');
  expect(accept.body).toMatch(/Five tries.*they approved these.*The step deploy \("Deploy it to staging."\)/s);
  await reply('PM01', accept, 'pass', 'Accounts lock after five tries.');
  const nextTurn = async () => (await team.command('collect', { batch: true }, 'PM01')).batch;
  await until(
    async () => (await nextTurn()) || toPerson().length,
    () => 'the summary',
    50,
  );
  expect(toPerson()).toHaveLength(1);
  expect(toPerson()[0]).toMatchObject({ verdict: 'pass', replyTo: { state: 'done', ticket: { seq: '001' } } });
  expect(toPerson()[0].ticket.body).toMatch(
    /## 002 Throttle\n\nAccounts lock after five.*## \d+ Log\n\nLogins are logged/s,
  );
  expect(await team.command('collect', { batch: true }, 'PM01')).toMatchObject({ ticket: null });
});

test('a role whose step is revised is told what changed, and the next ticket says who changed it', async () => {
  const { team, turn, start } = await startPlay();
  const run = await start('plain', 'Throttle');
  await turn('DEV01');
  await team.command('revise', { change: run.id, text: 'Five tries' }, 'PM01');
  expect(await turn('DEV01')).toMatchObject([
    { body: expect.stringMatching(/PM01 has revised 002.*Five tries/s), next: expect.stringMatching(/^Stop work on/) },
    { body: expect.stringContaining('PM01 revised the request:\n\n> Five tries') },
  ]);
});

test('where a run has no summary, the lead gets all outcomes in one turn, and the person none of them', async () => {
  const { team, turn, reply, start, toPerson } = await startPlay();
  const first = await start('plain', 'Throttle');
  await start('plain', 'Log');
  await start('quick', 'Document');
  await reply('PM01', (await turn('PM01'))[0], 'pass', 'It is documented.');
  await reply('DEV01', (await turn('DEV01'))[0], 'pass');
  const [second] = await turn('DEV01');
  await ticketBoard(team).find(({ replyTo }) => replyTo?.id === first.id);
  expect(await team.command('collect', { batch: true }, 'PM01')).toMatchObject({ ticket: null });
  expect((await team.cli(['archive'])).stdout).toMatch(
    /^There is nothing to archive.\nKept 1 thread: \S+001-ADMIN-to-PM01 is still active/,
  );

  await reply('DEV01', second, 'pass');
  await ticketBoard(team).find(({ ticket }) => ticket.from === 'SYSTEM' && ticket.body.includes('It is documented.'));
  expect((await turn('PM01')).map(({ title }) => title)).toEqual(['Re: Throttle', 'Re: Log', 'Re: Document']);
  expect(toPerson()).toEqual([]);
  const { batch } = team.journal().findLast(({ type }) => type === 'intent');
  const { text } = await team.command('batch', { id: batch }, 'PM01');
  expect(text).toMatch(/^=== 1 of 3: reply from SYSTEM, pass.*=== 3 of 3.*It is documented.*--> Act on this result/s);
});
