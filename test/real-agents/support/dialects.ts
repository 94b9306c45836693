import type { Agent } from './clis.ts';

type Call = [tool: string, input: object];

interface Dialect {
  /** The name of its shell tool, which tells the four apart. */
  shell: string;
  run(command: string): Call;
  /** Leaves the command running. */
  start(command: string): Call;
  read(path: string): Call;
  write(path: string, content: string): Call;
  /** What its provider says, with a 429, when the allowance is used up. */
  limit: { message: string; type?: string; code?: string };
}

/** How each CLI's model would ask for the same thing. */
export const DIALECTS: Record<Agent, Dialect> = {
  claude: {
    shell: 'Bash',
    run: (command) => ['Bash', { command }],
    start: (command) => ['Bash', { command, run_in_background: true }],
    read: (file_path) => ['Read', { file_path }],
    write: (file_path, content) => ['Write', { file_path, content }],
    limit: { type: 'rate_limit_error', message: 'This request would exceed your rate limit' },
  },
  codex: {
    shell: 'exec_command',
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
    shell: 'run_shell_command',
    run: (command) => ['run_shell_command', { command }],
    start: (command) => ['run_shell_command', { command, is_background: true }],
    read: (file_path) => ['read_file', { file_path }],
    write: (file_path, content) => ['write_file', { file_path, content }],
    limit: { message: 'Quota exceeded. Please retry in 9000s' },
  },
  opencode: {
    shell: 'shell',
    run: (command) => ['shell', { command }],
    start: (command) => ['shell', { command, background: true }],
    read: (path) => ['read', { path }],
    write: (path, content) => ['write', { path, content }],
    limit: { type: 'insufficient_quota', code: 'insufficient_quota', message: 'You exceeded your current quota' },
  },
};
