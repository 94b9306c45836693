import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { conversationQuery, prepareProgram } from '../../src/agents/launch.ts';
import { profileFor } from '../../src/agents/registry.ts';
import { loadProject } from '../../src/features/load.ts';
import { scratch, writeFiles } from '../support/scratch.ts';

/** A project with this config, whose person has a config of their own. */
function load(config: string, own = '') {
  vi.stubEnv('XDG_CONFIG_HOME', scratch({ 'agentteam/config.yaml': own }));
  onTestFinished(() => void vi.unstubAllEnvs());
  const project = loadProject(scratch({ '.agentteamrc': `roles: { DEV01: {} }\n${config}` }));
  const [role] = project.roles;
  const profile = profileFor(role.agent, project.config.agents);
  const home = scratch();
  const query = conversationQuery(project, role, 'our-id', { HOME: home });
  return { profile, home, query, launch: (resume = null) => prepareProgram(project, profile, query, resume) };
}

test("one field is overridden and the rest stays, with the project's word over the person's", () => {
  const { profile, launch } = load(
    'agents: { claude: { screen: { dialog: Sure }, args: { extra: --from-project } } }',
    'agents: { claude: { command: my-claude, screen: { rules: { spinner: null } }, args: { extra: --mine } } }',
  );
  const shipped = profileFor('claude', {}).screen;
  expect(profile.screen.box).toEqual(shipped.box);
  expect(profile.screen.rules).toEqual([
    expect.objectContaining({ state: 'asking', lines: 'Sure' }),
    ...shipped.rules.filter(({ why }) => why !== 'it shows its spinner'),
  ]);
  const { command } = launch();
  expect([command[0], command[1], command.at(-1)]).toEqual(['my-claude', '--settings', '--from-project']);
});

test("an agent of the person's own serves every project, and their change to one that a project lacks harms none", () => {
  const own = 'agents: { mine: { command: my-agent }, theirs: { interrupt: C-c } }';
  expect(load('agent: mine', own).launch().command).toEqual(['my-agent']);
  expect(load('agent: theirs\nagents: { theirs: { command: x } }', own).profile.interrupt).toEqual(['\x03']);
  expect(() => load('agent: theirs', own)).toThrow(/there is no agent "theirs"/);
});

test('a fault is reported with the file that has it', () => {
  expect(() => load('', 'agents:\n  claude: { screen: { dialog: "(" } }')).toThrow(/config\.yaml:2: agents\.claude/);
  expect(() => load('agents: { mine: { interrupt: C-c } }')).toThrow(
    /\.agentteamrc:2: agents\.mine: give it a command/,
  );
});

test('an entry with a command inherits nothing from a name that was built in later', () => {
  const { profile, launch } = load('agent: copilot\nagents: { copilot: { command: [copilot, --banner] } }');
  expect(launch().command).toEqual(['copilot', '--banner']);
  expect([profile.screen.rules, profile.takesInstructions, profile.findConversation]).toEqual([[], false, undefined]);
  expect(
    load('agent: copilot\nagents: { copilot: { extends: copilot, command: x } }').profile.screen.box,
  ).toBeDefined();
});

test('a level that an agent cannot keep to is refused', () => {
  expect(load('agent: pi\npermissions: ask').launch).toThrow('pi has no way to keep to "permissions: ask"');
  expect(load('permissions: auto').launch().command.join(' ')).toContain('--permission-mode auto');
});

test('a whole agent is given its system prompt, and is resumed in its own latest session', async () => {
  const { profile, home, query, launch } = load(`
agent: mine
agents:
  mine:
    command: mine
    args: { prompt: "--system \${marked_instructions}", resume: "--resume \${saved_session}" }
    sessions:
      files: ["\${UNSET_HOME}/*/*.log", ~/.mine/*/*.log]
      holding: conversation \${conversation}
      id: (\\w+)\\.log$
`);
  const { command, files } = launch();
  expect(command).toEqual(['mine', '--system', expect.stringContaining('You are DEV01')]);
  const age = (file: string, seconds: number) => utimesSync(join(home, file), 0, Date.now() / 1000 + seconds);
  writeFiles('/', files);
  expect(await profile.findConversation(query)).toBeNull();

  const quoting = `${'another role\n'.repeat(10)}${command[2]}`;
  const ours = JSON.stringify(command[2]);
  writeFiles(home, { '.mine/a/first.log': ours, '.mine/b/cleared.log': ours, '.mine/a/other.log': quoting });
  for (const [index, file] of ['a/first', 'b/cleared', 'a/other'].entries()) age(`.mine/${file}.log`, index + 1);
  expect(await profile.findConversation(query)).toBe('cleared');
  expect(launch('cleared').command.slice(-2)).toEqual(['--resume', 'cleared']);
});
