import type { FilesCall, ServerCall } from '../../../team/command.ts';
import { type RunShell, Shell } from '../../../team/shell.ts';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Gives a command a function that runs checks and setup, with or without a server. Ctrl-C ends all that they started. */
export async function withShell<Result>(
  call: FilesCall | ServerCall,
  work: (run: RunShell) => Promise<Result>,
): Promise<Result> {
  if ('team' in call) return work((request) => call.team.runShell(request));
  const shell = new Shell(call.project.root, () => {});
  const stop = (signal: NodeJS.Signals): void => void shell.stop().finally(() => process.kill(process.pid, signal));
  return work(async (request) => {
    for (const signal of STOP_SIGNALS) process.once(signal, stop);
    try {
      return await shell.run(request);
    } finally {
      for (const signal of STOP_SIGNALS) process.off(signal, stop);
    }
  });
}
