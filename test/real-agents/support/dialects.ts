import type { Agent } from './clis.ts';

type Call = [tool: string, input: object];

interface Dialect {
  /** One of its tools. A request is from the last CLI in the list whose tool it offers. */
  tool: string;
  run(command: string): Call;
  /** Leaves the command running. */
  start(command: string): Call;
  read(path: string): Call;
  write(path: string, content: string): Call;
  /** What its provider says, with a 429, when the allowance is used up. */
  limit: { message: string; type?: string; code?: string };
  /** The status of a refusal, where it would go on retrying the usual one for minutes. */
  statuses?: { limit?: number; error?: number };
}

/** How each CLI's model would ask for the same thing. */
export const DIALECTS: Record<Agent, Dialect> = {
  claude: {
    tool: 'Bash',
    run: (command) => ['Bash', { command }],
    start: (command) => ['Bash', { command, run_in_background: true }],
    read: (file_path) => ['Read', { file_path }],
    write: (file_path, content) => ['Write', { file_path, content }],
    limit: { type: 'rate_limit_error', message: 'This request would exceed your rate limit' },
  },
  codex: {
    tool: 'exec_command',
    run: (cmd) => ['exec_command', { cmd, yield_time_ms: 30_000 }],
    start: (cmd) => ['exec_command', { cmd, yield_time_ms: 250 }],
    read: (path) => ['exec_command', { cmd: `cat ${path}` }],
    write: (path, content) => [
      'exec_command',
      { cmd: `apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n+${content.trimEnd()}\n*** End Patch\nEND` },
    ],
    limit: { type: 'usage_limit_reached', message: 'The usage limit has been reached' },
  },
  gemini: {
    tool: 'run_shell_command',
    run: (command) => ['run_shell_command', { command }],
    start: (command) => ['run_shell_command', { command, is_background: true }],
    read: (file_path) => ['read_file', { file_path }],
    write: (file_path, content) => ['write_file', { file_path, content }],
    limit: { message: 'Quota exceeded. Please retry in 9000s' },
    statuses: { error: 400 },
  },
  opencode: {
    tool: 'shell',
    run: (command) => ['shell', { command }],
    start: (command) => ['shell', { command, background: true }],
    read: (path) => ['read', { path }],
    write: (path, content) => ['write', { path, content }],
    limit: { type: 'insufficient_quota', code: 'insufficient_quota', message: 'You exceeded your current quota' },
    statuses: { error: 400 },
  },
  copilot: {
    tool: 'read_bash',
    run: (command) => ['bash', { command, description: 'Run' }],
    start: (command) => ['bash', { command, description: 'Start', mode: 'async' }],
    read: (path) => ['view', { path }],
    write: (path, file_text) => ['create', { path, file_text }],
    limit: { code: 'quota_exceeded', message: 'You have no quota' },
    statuses: { limit: 402, error: 400 },
  },
  qwen: {
    tool: 'propose_goal',
    run: (command) => ['run_shell_command', { command }],
    start: (command) => ['run_shell_command', { command, is_background: true }],
    read: (file_path) => ['read_file', { file_path }],
    write: (file_path, content) => ['write_file', { file_path, content }],
    limit: { code: 'insufficient_quota', message: 'Your quota has been exhausted. It will reset soon.' },
    statuses: { error: 400 },
  },
  pi: {
    tool: 'bash',
    run: (command) => ['bash', { command }],
    start: (command) => ['bash', { command: `${command} >/dev/null 2>&1 &` }],
    read: (path) => ['read', { path }],
    write: (path, content) => ['write', { path, content }],
    limit: { type: 'insufficient_quota', code: 'insufficient_quota', message: 'You exceeded your current quota' },
  },
  kimi: {
    tool: 'ReadMediaFile',
    run: (command) => ['Bash', { command }],
    start: (command) => ['Bash', { command, description: 'Start', run_in_background: true }],
    read: (path) => ['Read', { path }],
    write: (path, content) => ['Write', { path, content }],
    limit: { type: 'insufficient_quota', code: 'insufficient_quota', message: 'You exceeded your current quota' },
  },
};
