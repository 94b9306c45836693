// The byte stream to a host. It is the standard input and output of one command, such as `ssh`.
import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { UserError } from '../support/errors.ts';
import { inert, oneLine } from '../support/text.ts';
import { Connection } from './connection.ts';

/** Begins each line that the other end says before the protocol starts. A login may print anything else. */
export const LINK_MARK = 'agentteam-link';

/** How long the other end may be silent before the protocol starts. */
const SILENCE_MS = 45_000;
/** A host must not be able to fill our memory with one message. */
const LONGEST_MESSAGE = 32 * 1024 * 1024;
/** How much is kept of what the command prints, to say why it failed. */
const KEPT_OUTPUT = 2000;
const CHUNK_BYTES = 64 * 1024;

export interface LinkCommand {
  words: string[];
  env: NodeJS.ProcessEnv;
}

export interface Link {
  rpc: Connection;
  /** Resolves with the end of the command's output, once it has ended. */
  ended: Promise<string>;
}

/** Answers a line from the other end with bytes to send, or throws to refuse it. */
export type Greeter = (word: string, rest: string) => Promise<Buffer>;

/** Runs the command, and resolves once the other end says `ready`. */
export function openLink({ words, env }: LinkCommand, greet?: Greeter, signal?: AbortSignal): Promise<Link> {
  // One socket serves both ways. With a session of its own the command has no terminal on which to ask for anything.
  const child = spawn('/bin/sh', ['-c', 'exec "$@" <&3 >&3 3>&-', 'agentteam', ...words], {
    env,
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
    detached: true,
  });
  const socket = child.stdio[3] as Socket;
  const close = (): void => void socket.destroy();
  let said = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    said = (said + text).slice(-KEPT_OUTPUT);
  });
  const ended = new Promise<string>((resolve) => {
    const end = (cause: string): void => {
      close();
      child.stderr?.destroy();
      signal?.removeEventListener('abort', close);
      resolve(oneLine(inert(said.trim().split(/\r?\n/).slice(-3).join(' '))) || cause);
    };
    child.on('error', (error) => end(error.message));
    // Not `close`: what it has left running in a sandbox may hold its pipes.
    child.on('exit', (code, killer) => setTimeout(end, 50, `${words[0]} ended with ${killer ?? `exit code ${code}`}`));
  });
  signal?.addEventListener('abort', close);
  socket.on('error', close);
  socket.on('close', () => setTimeout(() => child.kill(), 500).unref());

  return new Promise((resolve, reject) => {
    const refuse = (error: unknown): void => {
      reject(error);
      clearTimeout(timer);
      close();
    };
    const timer = setTimeout(
      () => refuse(new UserError(`it did not answer within ${SILENCE_MS / 1000} s`)),
      SILENCE_MS,
    );
    const send = async (bytes: Buffer): Promise<void> => {
      for (let at = 0; at < bytes.length && !socket.destroyed; at += CHUNK_BYTES) {
        await new Promise((done) => socket.write(bytes.subarray(at, at + CHUNK_BYTES), done));
        timer.refresh();
      }
    };
    let heard = '';
    const onData = (chunk: Buffer): void => {
      const lines = (heard + chunk.toString()).split('\n');
      heard = (lines.pop() ?? '').slice(-KEPT_OUTPUT);
      for (const line of lines) {
        const [mark, word = '', ...rest] = line.split(' ');
        if (mark !== LINK_MARK) continue;
        if (word === 'ready') {
          // The other end says nothing more until it is asked.
          socket.off('data', onData);
          clearTimeout(timer);
          resolve({ rpc: new Connection(socket, LONGEST_MESSAGE), ended });
        } else if (greet) greet(word, rest.join(' ')).then(send).catch(refuse);
        else refuse(new UserError('agentteam is not ready there'));
      }
    };
    socket.on('data', onData);
    void ended.then((cause) => refuse(new UserError(cause)));
  });
}
