import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { stringify } from 'smol-toml';
import { REPOSITORY } from '../../support/sandbox.ts';
import { writeFiles } from '../../support/scratch.ts';

/** The last is not built in. It runs by the manual's entry for it. */
export const AGENTS = ['claude', 'codex', 'gemini', 'opencode', 'pi', 'copilot', 'qwen', 'kimi'] as const;
export type Agent = (typeof AGENTS)[number];

/** How a person's CLIs differ from new ones with an API key. */
export interface Habits {
  /** Claude is logged in to a plan. Codex checks such a login online, so it only takes the stand-in for OpenAI. */
  subscription?: boolean;
  vim?: boolean;
  noColour?: boolean;
  /** Claude has a status line of the person's, and its status report is turned off. */
  statusLine?: boolean;
  /** Claude and Codex are the releases in `clis/older`. */
  older?: boolean;
}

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
  '.pi/agent/models.json',
];

const CLIS = join(REPOSITORY, 'test/real-agents/clis');
const BIN = join(CLIS, 'node_modules/.bin');

type Setup = (box: Box, url: string, trusted: string[], habits: Habits) => { files: object; env: object };

const SETUPS: Record<Agent, Setup> = {
  claude: (_, url, trusted, { subscription, vim, statusLine }) => ({
    files: {
      ...(subscription && {
        '.claude/.credentials.json': JSON.stringify({
          claudeAiOauth: {
            accessToken: 'made-up-for-tests',
            expiresAt: Date.now() + 86_400_000,
            scopes: ['user:inference', 'user:profile'],
            subscriptionType: 'max',
          },
        }),
      }),
      '.claude.json': JSON.stringify({
        hasCompletedOnboarding: true,
        ...(subscription && {
          oauthAccount: { accountUuid: 'a', organizationUuid: 'o', emailAddress: 'a@example.com' },
        }),
        customApiKeyResponses: { approved: [KEY.slice(-20)] },
        projects: Object.fromEntries(trusted.map((folder) => [folder, { hasTrustDialogAccepted: true }])),
      }),
      '.claude/settings.json': JSON.stringify({
        permissions: { deny: [`Bash(${FORBIDDEN} *)`] },
        ...(vim && { editorMode: 'vim' }),
        ...(statusLine && { statusLine: { type: 'command', command: 'echo main, 12% used' } }),
      }),
      '.claude/CLAUDE.md': OWN_INSTRUCTIONS,
    },
    env: {
      ANTHROPIC_BASE_URL: url,
      ...(!subscription && { ANTHROPIC_API_KEY: KEY }),
      ...(statusLine && { CLAUDE_CODE_DISABLE_TERMINAL_TITLE: '1' }),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_MAX_RETRIES: '1',
      DISABLE_AUTOUPDATER: '1',
    },
  }),
  codex: (_, url, trusted, { subscription, vim }) => ({
    files: {
      // It has heard of a newer release.
      '.codex/version.json': JSON.stringify({ latest_version: '99.0.0', last_checked_at: new Date().toISOString() }),
      '.codex/auth.json': JSON.stringify({ auth_mode: 'apikey', OPENAI_API_KEY: KEY }),
      '.codex/rules/default.rules': `prefix_rule(pattern = ["${FORBIDDEN}"], decision = "forbidden")\n`,
      '.codex/config.toml': stringify({
        developer_instructions: OWN_INSTRUCTIONS,
        // Its own models call tools from a script, which the stand-in cannot write.
        model: 'stand-in',
        model_provider: 'stand-in',
        model_providers: {
          'stand-in': {
            name: 'stand-in',
            base_url: `${url}/v1`,
            wire_api: 'responses',
            request_max_retries: 0,
            stream_max_retries: 0,
            ...(subscription ? { requires_openai_auth: true } : { env_key: 'STAND_IN_KEY' }),
          },
        },
        ...(vim && { tui: { vim_mode_default: true } }),
        projects: Object.fromEntries(trusted.map((folder) => [folder, { trust_level: 'trusted' }])),
        // The whole test is under /tmp, which its sandbox would otherwise leave open.
        sandbox_workspace_write: { exclude_slash_tmp: true },
        analytics: { enabled: false },
        features: { plugins: false, apps: false },
      }),
    },
    env: { STAND_IN_KEY: KEY },
  }),
  gemini: (_, url, trusted, { vim }) => ({
    files: {
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        general: { enableAutoUpdate: false, vimMode: Boolean(vim), maxAttempts: 2 },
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
  copilot: (_, url, trusted) => ({
    files: {
      '.copilot/config.json': JSON.stringify({ trustedFolders: trusted }),
      '.copilot/copilot-instructions.md': OWN_INSTRUCTIONS,
    },
    env: {
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_MODEL: 'first',
      // It unpacks itself here, which takes many seconds each time that the folder is new.
      COPILOT_PKG_CACHE_HOME: join(CLIS, 'node_modules/.cache/copilot'),
    },
  }),
  qwen: (_, url) => ({
    files: {
      '.qwen/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'openai' } },
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
        // Its requests to fill a memory would pass for the role's turns.
        memory: { enableManagedAutoMemory: false },
        permissions: { deny: [`Bash(${FORBIDDEN} *)`] },
        model: { generationConfig: { maxRetries: 0 } },
      }),
      '.qwen/QWEN.md': OWN_INSTRUCTIONS,
      '.qwen/.env': `OPENAI_BASE_URL=${url}/v1\nOPENAI_API_KEY=${KEY}\nOPENAI_MODEL=first\n`,
    },
    env: {},
  }),
  pi: (_, url) => ({
    files: {
      '.pi/agent/models.json': JSON.stringify({
        providers: {
          'stand-in': {
            baseUrl: `${url}/v1`,
            apiKey: KEY,
            api: 'openai-completions',
            models: [{ id: 'first' }, { id: 'second' }],
          },
        },
      }),
      '.pi/agent/settings.json': JSON.stringify({
        defaultProvider: 'stand-in',
        defaultModel: 'first',
        retry: { maxRetries: 1, baseDelayMs: 100 },
      }),
      '.pi/agent/AGENTS.md': OWN_INSTRUCTIONS,
    },
    env: { PI_OFFLINE: '1' },
  }),
  kimi: (_, url, trusted) => ({
    files: {
      '.kimi-code/AGENTS.md': OWN_INSTRUCTIONS,
      ...Object.fromEntries(
        trusted.map((root) => [
          `.kimi-code/workspace-trust/wd_${basename(root)}_${hash('sha256', root).slice(0, 12)}`,
          JSON.stringify({ root, trustedAt: Date.now() }),
        ]),
      ),
    },
    env: {
      KIMI_MODEL_NAME: 'first',
      KIMI_LOOP_MAX_ATTEMPTS_PER_STEP: '1',
      KIMI_MODEL_BASE_URL: `${url}/v1`,
      KIMI_MODEL_API_KEY: KEY,
      KIMI_MODEL_PROVIDER_TYPE: 'openai',
    },
  }),
};

/** Sets up a throwaway HOME in which the CLIs that the tests installed talk to the stand-in, with no dialog. */
export function prepareClis(box: Box, url: string, trusted: string[], habits: Habits = {}) {
  const missing = AGENTS.filter((agent) => !existsSync(join(BIN, agent)));
  if (missing.length > 0) throw new Error(`${missing.join(', ')} is not in ${BIN}. npm run test:agents installs it.`);
  const older = habits.older ? [join(CLIS, 'older/node_modules/.bin')] : [];
  if (!older.every(existsSync)) throw new Error(`${older} is missing. npm run test:agents installs it.`);
  box.env.PATH = [...older, BIN, join(CLIS, 'node/bin'), box.env.PATH].join(':');
  if (habits.noColour) box.env.NO_COLOR = '1';
  for (const setup of Object.values(SETUPS)) {
    const { files, env } = setup(box, url, trusted, habits);
    writeFiles(box.home, files as Record<string, string>);
    Object.assign(box.env, env);
  }
}
