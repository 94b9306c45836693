import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { writeFileSync } from 'atomically';
import { quote } from 'shlex';
import type { Project } from '../config/project.ts';
import { selfCommand, version } from '../support/install.ts';
import { sshAgentLink } from './ssh-agent.ts';

/** By these a program would take its pane for the outer terminal, and use what only that terminal can do. */
const OUTER_TERMINAL = [
  'COLUMNS|LINES|WINDOWID|TERMCAP|TERM_PROGRAM\\w*|TERM_SESSION_ID|TERM_FEATURES|LC_TERMINAL\\w*|TERMINAL_EMULATOR',
  'TMUX|TMUX_PANE|STY|WINDOW|ZELLIJ|ZELLIJ_(?:SESSION_NAME|PANE_ID)',
  'ITERM_(?:SESSION_ID|PROFILE)|KITTY_(?:WINDOW_ID|PID|LISTEN_ON|PUBLIC_KEY|INSTALLATION_DIR|SHELL_INTEGRATION)',
  'WEZTERM_(?:PANE|UNIX_SOCKET|EXECUTABLE\\w*)|GHOSTTY_\\w+|ALACRITTY_\\w+|KONSOLE_\\w+|WT_SESSION|WT_PROFILE_ID|DOMTERM',
  'VTE_VERSION|GNOME_TERMINAL_\\w+|TILIX_ID|TERMINATOR_\\w+|XTERM_VERSION|INSIDE_EMACS|__CFBundleIdentifier',
  'WARP_(?:IS_LOCAL_SHELL_SESSION|CLIENT_VERSION)|VSCODE_(?:PID|INJECTION|SHELL_INTEGRATION)|CURSOR_TRACE_ID|ZED_TERM',
];
/** By these it would take itself for a tool of the agent from which the team was started. */
const OUTER_AGENT = [
  'AGENTTEAM_ROLE|AI_AGENT|CURSOR_AGENT|COPILOT_CLI',
  'CLAUDECODE|CLAUDE_(?:PID|ENV_FILE|PROJECT_DIR)|CLAUDE_CODE_(?:\\w*SESSION_ID|CHILD_SESSION|ENTRYPOINT|EXECPATH|SSE_PORT)',
  'CODEX_(?:THREAD_ID|SESSION_ID|CI|SANDBOX\\w*)|GEMINI_CLI|GEMINI_CLI_(?:NO_RELAUNCH|IDE_\\w+)|OPENCODE|OPENCODE_PID',
];
const OUTER = new RegExp(`^(?:${[...OUTER_TERMINAL, ...OUTER_AGENT].join('|')})$`);

/** Set in a pane on another machine: the folder through which `agentteam` reaches the team. */
export const OUTBOX_VARIABLE = 'AGENTTEAM_OUTBOX';

/** These say where a shell is, and are not settings. */
const OF_THE_SHELL = /^(?:AGENTTEAM_\w+|PWD|OLDPWD|SHLVL|_)$/;

/** What a shell has that this process lacks, or has with another value. */
export function newVariables(shell: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(shell).filter(([name, value]) => value !== process.env[name] && !OF_THE_SHELL.test(name)),
  );
}

/** The environment that every pane starts from, with any variables that the person has `added` since our start. */
export function paneEnvironment(project: Project, added: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries({ ...process.env, ...added }).filter(([name]) => !OUTER.test(name))),
    COLORTERM: 'truecolor',
    TERM_PROGRAM: 'agentteam',
    TERM_PROGRAM_VERSION: version,
    AGENTTEAM_PROJECT: project.root,
    SSH_AUTH_SOCK: sshAgentLink(project.root),
    // Ours stays at the end, so that a restart from cron or a bare SSH command still finds the agent.
    PATH: [installShim(project), added.PATH, process.env.PATH].filter(Boolean).join(delimiter),
  };
}

/** Makes `agentteam` in a pane this very one, on this very Node. Returns the folder for PATH. */
function installShim(project: Project): string {
  const folder = join(project.workspace.logs, 'bin');
  const script = `#!/bin/sh\nexec ${selfCommand.map(quote).join(' ')} "$@"\n`;
  const file = join(folder, 'agentteam');
  // Other panes may be running it. Caught half written, it would do nothing and report success.
  if (!existsSync(file) || readFileSync(file, 'utf8') !== script) writeFileSync(file, script, { mode: 0o755 });
  return folder;
}
