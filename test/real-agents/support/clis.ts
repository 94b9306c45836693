import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { REPOSITORY } from '../../support/sandbox.ts';
import { writeFiles } from '../../support/scratch.ts';

export const AGENTS = ['claude', 'codex', 'gemini', 'opencode'] as const;
export type Agent = (typeof AGENTS)[number];

interface Box {
  root: string;
  home: string;
  env: Record<string, string>;
}

const KEY = 'sk-ant-made-up-for-tests-000000000000';

/** In each CLI's own settings, where a profile must leave it standing. */
export const OWN_INSTRUCTIONS = 'The user likes tabs.';

/** Each CLI's own rules forbid this command, and no level of ours short of bypass may undo that. */
export const FORBIDDEN = 'mkdir';

/** The files in HOME that hold those settings. */
export const OWN_SETTINGS = [
  '.claude/settings.json',
  '.codex/config.toml',
  '.codex/rules/default.rules',
  '.gemini/settings.json',
  '.gemini/policies/own.toml',
  '.config/opencode/opencode.json',
];

const BIN = join(REPOSITORY, 'test/real-agents/clis/node_modules/.bin');

const SETUPS: Record<Agent, (box: Box, url: string, trusted: string[]) => { files: object; env: object }> = {
  claude: (_, url, trusted) => ({
    files: {
      '.claude.json': JSON.stringify({
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: [KEY.slice(-20)] },
        projects: Object.fromEntries(trusted.map((folder) => [folder, { hasTrustDialogAccepted: true }])),
      }),
      '.claude/settings.json': JSON.stringify({ permissions: { deny: [`Bash(${FORBIDDEN} *)`] } }),
      '.claude/CLAUDE.md': OWN_INSTRUCTIONS,
    },
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '1',
      DISABLE_AUTOUPDATER: '1',
    },
  }),
  codex: (_, url, trusted) => ({
    files: {
      '.codex/rules/default.rules': `prefix_rule(pattern = ["${FORBIDDEN}"], decision = "forbidden")\n`,
      '.codex/config.toml': stringify({
        check_for_update_on_startup: false,
        developer_instructions: OWN_INSTRUCTIONS,
        // Its own models call tools from a script, which the stand-in cannot write.
        model: 'stand-in',
        model_provider: 'stand-in',
        model_providers: {
          'stand-in': { name: 'stand-in', base_url: `${url}/v1`, env_key: 'STAND_IN_KEY', wire_api: 'responses' },
        },
        projects: Object.fromEntries(trusted.map((folder) => [folder, { trust_level: 'trusted' }])),
        // The whole test is under /tmp, which its sandbox would otherwise leave open.
        sandbox_workspace_write: { exclude_slash_tmp: true },
        analytics: { enabled: false },
        features: { plugins: false, apps: false },
      }),
    },
    env: { STAND_IN_KEY: KEY },
  }),
  gemini: (_, url, trusted) => ({
    files: {
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        general: { enableAutoUpdate: false },
        model: { name: 'gemini-2.5-pro' },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
      }),
      '.gemini/trustedFolders.json': JSON.stringify(Object.fromEntries(trusted.map((it) => [it, 'TRUST_FOLDER']))),
      '.gemini/policies/own.toml': stringify({
        rule: [{ toolName: 'run_shell_command', commandPrefix: FORBIDDEN, decision: 'deny', priority: 100 }],
      }),
      '.gemini/GEMINI.md': OWN_INSTRUCTIONS,
    },
    env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url },
  }),
  opencode: ({ home }, url) => ({
    files: {
      '.config/opencode/opencode.json': JSON.stringify({
        model: 'stand-in/first',
        instructions: [join(home, 'style.md')],
        permission: { bash: { [`${FORBIDDEN} *`]: 'deny' } },
        enabled_providers: ['stand-in'],
        provider: {
          'stand-in': {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: KEY },
            models: { first: {}, second: {} },
          },
        },
      }),
      // Its notes on a new release would otherwise cover a second role's screen.
      '.local/state/opencode/latest/tui/highlights.json': JSON.stringify({ seen: '99.0.0' }),
      'style.md': OWN_INSTRUCTIONS,
    },
    env: Object.fromEntries(
      ['AUTOUPDATE', 'MODELS_FETCH', 'FREE_MODELS'].map((feature) => [`OPENCODE_DISABLE_${feature}`, '1']),
    ),
  }),
};

/** Sets up a throwaway HOME in which the four CLIs that the tests installed talk to the stand-in, with no dialog. */
export function prepareClis(box: Box, url: string, { trusted = [box.root] } = {}) {
  const missing = AGENTS.filter((agent) => !existsSync(join(BIN, agent)));
  if (missing.length > 0) throw new Error(`${missing.join(', ')} is not in ${BIN}. npm run test:agents installs it.`);
  box.env.PATH = `${BIN}:${box.env.PATH}`;
  for (const setup of Object.values(SETUPS)) {
    const { files, env } = setup(box, url, trusted);
    writeFiles(box.home, files as Record<string, string>);
    Object.assign(box.env, env);
  }
}
