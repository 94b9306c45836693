import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { scaffold } from '../../src/commands/init/scaffold.ts';
import { play, ticketBoard } from '../support/play.ts';
import { SCRIPTED_AGENT } from '../support/role.ts';
import { REPOSITORY } from '../support/sandbox.ts';
import { makeTeam } from '../support/team.ts';

const HEADINGS = ['Design', 'Contract', 'Task', 'Files', 'What not to do', 'Acceptance criteria', 'Risks', 'Handover'];
const REPORT = HEADINGS.map((heading) => `## ${heading}`).join('\n');
const TEAMS = readdirSync(join(REPOSITORY, 'roles')).filter((name) => !['specialists', 'rules.md'].includes(name));

test.each(TEAMS)('each workflow of the %s team runs to its end, through a failure and its repair', async (name) => {
  const team = makeTeam({ roles: [] });
  const file = join(team.root, '.agentteamrc');
  rmSync(file);
  scaffold(team.root, name, { agent: 'claude', conditions: ['git', 'deploys'] });
  const config = parse(readFileSync(file, 'utf8'));
  writeFileSync(file, stringify({ ...config, agent: 'scripted', agents: { scripted: SCRIPTED_AGENT } }));
  const git = execa({ cwd: team.root, env: team.env, extendEnv: false, shell: true });
  await git`git init -q && git config user.name Test && git config user.email test@example.invalid && git add -A && git commit -qm Start`;
  await team.json('up');

  const files = ticketBoard(team);
  const runs = [];
  for (const workflow of Object.keys(config.workflows))
    runs.push({ workflow, ...(await team.command('start', { workflow, title: workflow })) });
  // The last step with a way back fails once. A workflow that has none leaves out its headings, and must repair that.
  const failing = (workflow: string) =>
    config.workflows[workflow].steps.findLast(({ role, on_fail }) => role && on_fail)?.id;
  const decide = ({ ticket, parent, continues }) => {
    const { step, round } = ticket.fields;
    const target = continues ? null : failing(parent.ticket.fields.workflow);
    return {
      verdict: step === target && round === 1 ? 'fail' : 'pass',
      steps: ['backend', 'frontend'],
      body: target === undefined ? 'Done' : REPORT,
    };
  };
  await play(team, decide, () => team.journal().filter(({ type }) => type === 'finished').length === runs.length);

  for (const { id, workflow } of runs) {
    const run = files.entry(id);
    const tasks = files.entries().filter(({ thread, kind }) => thread === id && kind === 'task');
    expect(run.state, workflow).toBe('done');
    expect(new Set(run.children.map(({ ticket }) => ticket.fields.step))).toEqual(
      new Set(config.workflows[workflow].steps.map((step) => step.id)),
    );
    expect(
      tasks.some(({ state, continues }) => state === 'failed' || continues),
      workflow,
    ).toBe(true);
  }
});
