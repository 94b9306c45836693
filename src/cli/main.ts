import { hasCode, UserError } from '../support/errors.ts';
import { explain } from '../support/native-modules.ts';
import { inert } from '../support/text.ts';
import { attachAtOnce } from './attach.ts';
import { becomeProcess } from './processes.ts';

// `agentteam tickets | head` closes the pipe early, which is no fault.
process.stdout.on('error', (error) => process.exit(hasCode(error, 'EPIPE') ? 0 : 1));

try {
  const args = process.argv.slice(2);
  await becomeProcess(args);
  if (!(await attachAtOnce(args))) await runCommand(args);
} catch (error) {
  console.error(process.env.AGENTTEAM_DEBUG ? error : `agentteam: ${inert(explain(error))}`);
  process.exitCode = error instanceof UserError ? error.exitCode : 1;
}

async function runCommand(args: string[]): Promise<void> {
  const { buildProgram, withDefaultCommand } = await import('./program.ts');
  const { CommanderError } = await import('commander');
  try {
    await buildProgram().parseAsync(withDefaultCommand(args), { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  }
}
