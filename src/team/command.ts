import type { z } from 'zod';
import type { Records } from '../board/records.ts';
import type { Project } from '../config/project.ts';
import type { LiveTeam } from './live-team.ts';

export interface Call {
  /** A role's id, or ADMIN. */
  caller: string;
  cwd: string;
  /** For output that cannot wait for the result, such as a followed log. */
  write(text: string): void;
}

export interface FilesCall extends Call {
  project: Project;
  /** The tickets and journal as they are now. */
  records(): Records;
  /** The same with a board that lists every ticket. It takes as long as the history is. */
  allRecords(): Records;
}

export interface ServerCall extends FilesCall {
  team: LiveTeam;
  /** The caller's variables, if the command `takesEnvironment` and was run from a shell. */
  env?: NodeJS.ProcessEnv;
}

interface Calls {
  /** Needs no project, or finds its own. */
  anywhere: Call;
  /** Needs only the project's files, so it works with the server down and inside an agent's sandbox. */
  files: FilesCall;
  server: ServerCall;
}

/** One row of the table that the command line, the keys and the other clients share. */
export interface Command<
  Where extends keyof Calls = keyof Calls,
  Input extends z.ZodObject = z.ZodObject,
  Output = unknown,
> {
  name: string;
  summary: string;
  where: Where;
  /** Each key is an argument or a flag, and its description is the help text. */
  input: Input;
  /** The keys that are arguments, in order. */
  positional?: string[];
  /** The last of them is a sentence, which takes all the words that are left and so needs no quotes. */
  joinsWords?: boolean;
  /** One-letter flags, by key. */
  short?: Record<string, string>;
  /** Refused when a role calls it, because it lifts a hold or is otherwise the person's. */
  personOnly?: boolean;
  /** It changes nothing, so a read-only client may run it. */
  readOnly?: boolean;
  /** It is also an MCP tool: for any caller, or only for one that plays a role. */
  mcp?: 'anyone' | 'roles';
  /** It talks to the person as it runs, so the server cannot run it for a client. */
  shellOnly?: boolean;
  /** The server is given the variables of the shell that runs it. */
  takesEnvironment?: boolean;
  /** Left out of help: for our own use. */
  hidden?: boolean;
  run(input: z.output<Input>, call: Calls[Where]): Output | Promise<Output>;
  /** The result as text. A command that has this also takes `--json`. */
  print?(output: Output, given?: Record<string, unknown>): string;
  /** Colours the printed text, which is inert by then, for a terminal. */
  colour?(text: string): string;
  /** Whether a result, though printed, means exit code 1. */
  failed?(output: Output): boolean;
  /** For a command with more exit codes than that. */
  exitCode?(output: Output, given: Record<string, unknown>): number;
}

export function defineCommand<Where extends keyof Calls, Input extends z.ZodObject, Output>(
  command: Command<Where, Input, Output>,
): Command<Where, Input, Output> {
  return command;
}
