import type { Duplex } from 'node:stream';
import { messageOf, UsageError, UserError } from '../support/errors.ts';
import { logFault } from '../support/log.ts';
import { frame, unframer } from './framing.ts';

/** A method that is answered. `types` is never set: it only carries the types to both ends. */
export interface Request<Params, Result> {
  method: string;
  types?: { params: Params; result: Result };
}

/** A method that is not answered. */
export interface Notification<Params> {
  method: string;
  types?: { params: Params };
}

/** The other end went away before it answered. */
export class Disconnected extends UserError {}

/** JSON-RPC's error codes, and ours for a `UserError`, whose data is its exit code. */
const CODES = { user: 1, noMethod: -32601, internal: -32603 };

interface Failure {
  code: number;
  message: string;
  data?: unknown;
}

interface Message {
  id?: number;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: Failure;
}

type Arguments<Params> = [Params] extends [undefined] ? [] : [params: Params];

/**
 * JSON-RPC over any byte stream, for either end. Each message is written and handled on the spot, in order. JSON-RPC
 * libraries queue every message for several turns of the event loop, which would be most of a key's way to the screen.
 */
export class Connection {
  readonly closed: Promise<void>;
  readonly stream: Duplex;
  readonly #handlers = new Map<string, (params: never) => unknown>();
  readonly #unanswered = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
  #lastId = 0;

  /** A message of more than `longest` bytes closes the stream. */
  constructor(stream: Duplex, longest?: number) {
    this.stream = stream;
    const unframe = unframer(longest);
    stream.on('data', (chunk: Buffer) => {
      try {
        for (const message of unframe(chunk)) this.#receive(message as Message);
      } catch {
        // The other end does not speak JSON-RPC.
        stream.destroy();
      }
    });
    stream.on('error', () => stream.destroy());
    stream.on('end', () => stream.destroy());
    this.closed = new Promise((resolve) => {
      stream.once('close', () => {
        for (const { reject } of this.#unanswered.values()) reject(disconnected());
        this.#unanswered.clear();
        resolve();
      });
    });
  }

  /** A `UserError` at the other end is thrown here as it was there. */
  sendRequest<Params, Result>({ method }: Request<Params, Result>, ...[params]: Arguments<Params>): Promise<Result> {
    if (this.stream.destroyed) return Promise.reject(disconnected());
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      this.#unanswered.set(id, { resolve, reject });
      this.#send({ id, method, params });
    });
  }

  /** Does nothing once the other end has gone. */
  sendNotification<Params>({ method }: Notification<Params>, ...[params]: Arguments<Params>): void {
    this.#send({ method, params });
  }

  onRequest<Params, Result>(
    { method }: Request<Params, Result>,
    handler: (params: Params) => NoInfer<Result> | Promise<NoInfer<Result>>,
  ): void {
    this.#handlers.set(method, handler);
  }

  onNotification<Params>({ method }: Notification<Params>, handler: (params: Params) => void): void {
    this.#handlers.set(method, handler);
  }

  close(): void {
    this.stream.destroy();
  }

  #send(message: Message): void {
    if (this.stream.writable) this.stream.write(frame({ jsonrpc: '2.0', ...message }));
  }

  #receive({ id, method, params, result, error }: Message): void {
    if (method !== undefined) {
      this.#handle(method, params, id);
    } else if (id !== undefined) {
      if (error) this.#unanswered.get(id)?.reject(errorFrom(error));
      else this.#unanswered.get(id)?.resolve(result);
      this.#unanswered.delete(id);
    }
  }

  #handle(method: string, params: unknown, id: number | undefined): void {
    const answer = (result: unknown): void => {
      if (id !== undefined) this.#send({ id, result: result ?? null });
    };
    const fail = (error: unknown): void => {
      if (id !== undefined) this.#send({ id, error: failureFrom(error) });
      else logFault(error);
    };
    const handler = this.#handlers.get(method);
    if (!handler) {
      if (id !== undefined) this.#send({ id, error: { code: CODES.noMethod, message: `No method ${method}.` } });
      return;
    }
    try {
      const result = handler(params as never);
      // An answer that is ready goes at once, so that it comes before any notification that follows from it.
      if (result instanceof Promise) result.then(answer, fail);
      else answer(result);
    } catch (error) {
      fail(error);
    }
  }
}

function disconnected(): Disconnected {
  return new Disconnected(
    'The connection to the team was lost before it answered. `agentteam status` shows its state.',
  );
}

function failureFrom(error: unknown): Failure {
  const message = messageOf(error);
  return error instanceof UserError
    ? { code: CODES.user, message, data: error.exitCode }
    : { code: CODES.internal, message };
}

function errorFrom({ code, message, data }: Failure): Error {
  if (code !== CODES.user) return new Error(message);
  return data === 2 ? new UsageError(message) : new UserError(message);
}
