import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { conversationQuery, prepareProgram } from '../../src/agents/launch.ts';
import { profileFor } from '../../src/agents/registry.ts';
import { loadProject } from '../../src/features/load.ts';
import { scratch, writeFiles } from '../support/scratch.ts';

const lines = (...records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** A role that has been launched in conversation `ours`, in a HOME with these files. */
function launched(agent: string, files = {}, { env = {}, config = '', prompt = 'Say "hi" \\ 你好\x7f' } = {}) {
  const root = scratch({ '.agentteamrc': `roles: { DEV01: { prompt: dev.md } }\n${config}`, 'dev.md': prompt });
  const home = scratch(files);
  const project = loadProject(root);
  const profile = profileFor(agent, {});
  const query = conversationQuery(project, project.roles[0], 'ours', { HOME: home, ...env });
  const program = prepareProgram(project, profile, query);
  writeFiles('/', program.files);
  return { root, home, query, program, usage: () => profile.usage(query), find: () => profile.findConversation(query) };
}

test("Claude's answers count once each, with its sub-agents', and a half-written line counts when it is whole", async () => {
  const { home, usage, find } = launched('claude');
  expect([await usage(), await find()]).toEqual([null, null]);
  const tokens = { input_tokens: 1, cache_creation_input_tokens: 20, cache_read_input_tokens: 300, output_tokens: 4 };
  const answer = (id: string) => ({ type: 'assistant', message: { id, usage: tokens, content: 'é'.repeat(50_000) } });
  const late = lines(answer('b'));
  const whole = lines({ type: 'user', sessionId: 'ours' }, answer('a'), answer('a'));
  writeFiles(join(home, '.claude/projects/shop'), {
    'ours.jsonl': `${whole}{"torn\n${late.slice(0, 99)}`,
    'ours/subagents/one.jsonl': lines(answer('c')),
    'theirs.jsonl': lines(answer('d')),
  });
  expect(await find()).toBe('ours');
  expect(await usage()).toEqual({ input: 42, cached: 600, output: 8, cost: null });
  appendFileSync(join(home, '.claude/projects/shop/ours.jsonl'), late.slice(99));
  expect(await usage()).toEqual({ input: 63, cached: 900, output: 12, cost: null });
});

test('a Codex session is ours by its instructions, not by what it has read, and cached input is set apart', async () => {
  const { home, usage, find } = launched('codex');
  const content = [{ text: '(agentteam conversation ours)' }];
  const tokens = { input_tokens: 100, cached_input_tokens: 70, output_tokens: 5 };
  const rollout = (id: string, source: unknown, role: string) =>
    lines(
      { type: 'session_meta', payload: { id, source } },
      { type: 'response_item', payload: { role, content } },
      { type: 'token_usage_record', payload: { response_id: id, usage: tokens } },
    );
  writeFiles(join(home, '.codex/sessions/2026/01/05'), {
    'a.jsonl': rollout('main', 'cli', 'developer'),
    'b.jsonl': rollout('child', { subagent: {} }, 'developer'),
    'c.jsonl': rollout('other', 'cli', 'user'),
  });
  expect(await find()).toBe('main');
  expect(await usage()).toEqual({ input: 60, cached: 140, output: 10, cost: null });
});

test("Gemini's thoughts are output, and a session in which nothing was said is not resumed", async () => {
  const { root, home, query, usage, find } = launched('gemini');
  const text = `<session_context>${readFileSync(join(query.privateFolder, 'GEMINI.md'), 'utf8')}`;
  const chat = join(home, '.gemini/tmp/shop/chats');
  mkdirSync(chat, { recursive: true });
  writeFiles(home, { '.gemini/projects.json': JSON.stringify({ projects: { [root]: 'shop' } }) });
  writeFiles(chat, { 'a.jsonl': lines({ sessionId: 'theirs' }, { id: '1', type: 'user', content: [{ text }] }) });
  expect(await find()).toBeNull();
  const answer = { id: '2', type: 'gemini', tokens: { input: 100, cached: 70, output: 5, thoughts: 3, tool: 0 } };
  appendFileSync(join(chat, 'a.jsonl'), lines(answer, answer));
  expect(await find()).toBe('theirs');
  expect(await usage()).toEqual({ input: 30, cached: 70, output: 8, cost: null });
});

test("a setting of the user's that one of our flags would replace is passed along", () => {
  const codex = launched('codex', { '.codex/config.toml': '\ufeffdeveloper_instructions = "Use tabs."\r\n' });
  const setting = codex.program.command.find((word) => word.startsWith('developer_instructions='));
  expect(parse(setting).developer_instructions).toContain('Use tabs.\n\nSay "hi" \\ 你好\x7f');

  const gemini = launched('gemini', { '.gemini/settings.json': '{ "policyPaths": ["/mine"] } // strict' });
  expect(gemini.program.command).toContain('--policy=/mine');
  const plain = launched('gemini');
  expect(plain.program.command).toContain(`--policy=${plain.home}/.gemini/policies`);

  const own = '{ "theme": "x", "instructions": ["mine.md"], "permission": { "bash": "deny" }, }';
  const opencode = launched('opencode', {}, { env: { OPENCODE_CONFIG_CONTENT: own } });
  expect(JSON.parse(opencode.program.env.OPENCODE_CONFIG_CONTENT)).toMatchObject({
    theme: 'x',
    instructions: ['mine.md', opencode.query.instructionsFile],
    permission: { bash: { '*': 'deny', 'agentteam reply *': 'allow' } },
  });
});

test('instructions too long for the command line of Codex are refused by name', () => {
  expect(() => launched('codex', {}, { prompt: 'x'.repeat(200_000) })).toThrow(/instructions of DEV01 .* 120 KB/);
});

test("a level of ours replaces only OpenCode's general rule, and never one that denies", () => {
  const rulesWith = (own: object) => {
    const files = { '.config/opencode/opencode.jsonc': `\ufeff// mine\r\n${JSON.stringify(own)}` };
    const { program } = launched('opencode', files, { config: 'permissions: edits\nallow: [git]' });
    const { bash, edit } = JSON.parse(program.env.OPENCODE_CONFIG_CONTENT).permission;
    return [bash, edit].map((rules) =>
      Object.entries(rules)
        .map((rule) => rule.join('='))
        .filter((rule) => !/^agentteam (?!reply)[a-z]/.test(rule)),
    );
  };
  const bash = { 'dead *': 'allow', '*': 'allow', 'git push *': 'deny' };
  expect(
    rulesWith({ permission: { bash }, permissions: [{ action: 'edit', resource: '*.env', effect: 'deny' }] }),
  ).toEqual([
    ['*=ask', 'agentteam reply *=allow', 'git *=allow', 'git push *=deny'],
    ['*=allow', '*.env=deny'],
  ]);
  expect(rulesWith({ permission: 'deny' })).toEqual([['*=deny', 'agentteam reply *=allow', 'git *=allow'], ['*=deny']]);
});

test("Claude's hook allows one bare agentteam command, and has no say on anything else", async () => {
  const { command } = launched('claude').program;
  const [hook] = JSON.parse(readFileSync(command[command.indexOf('--settings') + 1], 'utf8')).hooks.PreToolUse[0].hooks;
  const allows = async (command: string) => {
    const input = JSON.stringify({ tool_input: { command } });
    return (await execa(hook.command, { shell: true, input })).stdout.includes('"allow"');
  };
  expect(await allows(`agentteam reply 002 --body 'It'\\''s done\n## Tests\n$(x) > y' --title "a; b"`)).toBe(true);
  const tails = ['; ls', '\nls', ' && ls', ' | cat', ' > file', ' "$(ls)"', ' "`ls`"', " \\'; ls \\'", " # '\nls\n'"];
  const others = [...tails.map((tail) => `agentteam show 002${tail}`), 'agentteams show', 'agentteam shows'];
  others.push('agentteam init --check ./mine.sh', 'agentteam capture PM01', 'agentteam doctor');
  expect(await Promise.all(others.map(allows))).toEqual(others.map(() => false));
});

test("Copilot's hook allows the role's commands and those under allow, each only by itself", async () => {
  const { query } = launched('copilot', {}, { config: 'allow: [npm test]' });
  const allows = async (command: string) => {
    const input = JSON.stringify({ toolName: 'bash', toolArgs: { command } });
    const { stdout } = await execa(process.execPath, [join(query.privateFolder, 'copilot-allow.cjs')], { input });
    return stdout.includes('"allow"');
  };
  const commands = ['agentteam status', 'npm test -- -u', 'npm tests', 'npm test && ls', 'agentteam doctor'];
  expect(await Promise.all(commands.map(allows))).toEqual([true, true, false, false, false]);
});
