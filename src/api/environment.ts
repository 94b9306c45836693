import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { writeFileSync } from 'atomically';
import { quote } from 'shlex';
import type { Project } from '../config/project.ts';
import { selfCommand } from '../support/install.ts';
import { sshAgentLink } from './ssh-agent.ts';

/** Variables that describe an outer terminal or an outer agent's session, and would mislead the one in a pane. */
const OUTER =
  /^(?:TMUX|TMUX_PANE|STY|COLUMNS|LINES|TERM_PROGRAM(?:_VERSION)?|CLAUDECODE|CLAUDE_CODE_(?:SESSION_ID|ENTRYPOINT|SSE_PORT)|CODEX_(?:THREAD_ID|SANDBOX\w*)|GEMINI_CLI|OPENCODE|AGENTTEAM_ROLE)$/;

/** The environment that every pane starts from. */
export function paneEnvironment(project: Project): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUTER.test(name))),
    COLORTERM: 'truecolor',
    AGENTTEAM_PROJECT: project.root,
    SSH_AUTH_SOCK: sshAgentLink(project.root),
    PATH: [installShim(project), process.env.PATH].join(delimiter),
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
