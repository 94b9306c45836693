// How an agent takes a message in mid-turn. The other half is the host's mailbox.
import { join } from 'node:path';
import { quote } from 'shlex';

/**
 * Exports `take()`, for a plugin. Run as a hook after a tool call, it prints the message in the form that Claude Code
 * expects, or with `--flat` in Copilot's.
 */
const script = (file: string): string => `const fs = require('node:fs');
const file = ${JSON.stringify(file)};

exports.take = () => {
  try {
    fs.renameSync(file, file + '.taken');
  } catch {
    return null;
  }
  return JSON.parse(fs.readFileSync(file + '.taken', 'utf8'));
};

if (require.main === module) {
  const call = JSON.parse(fs.readFileSync(0, 'utf8'));
  // A sub-agent would keep the message to itself.
  const message = !call.agent_id && exports.take();
  if (message) {
    const hookSpecificOutput = { hookEventName: call.hook_event_name, additionalContext: message.text };
    const output = { systemMessage: message.summary, hookSpecificOutput };
    console.log(JSON.stringify(process.argv[2] === '--flat' ? { additionalContext: message.text } : output));
  }
}
`;

export interface MessageHook {
  /** Where a message waits. */
  file: string;
  module: string;
  source: string;
  /** A shell command. It runs after every tool call, so it starts Node only when there is a message. */
  command(...flags: string[]): string;
}

export function messageHookIn(privateFolder: string): MessageHook {
  const [file, module] = [join(privateFolder, 'message.json'), join(privateFolder, 'take-message.cjs')];
  const command = (...flags: string[]): string =>
    `if [ -e ${quote(file)} ]; then ${[process.execPath, module, ...flags].map(quote).join(' ')}; else cat >/dev/null; fi`;
  return { file, module, source: script(file), command };
}
