import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { logFault } from '../support/log.ts';
import { runtimeFile, type SocketName } from './runtime.ts';

/** The socket on which the host or the server takes clients. Only the holder of that process's lock may have one. */
export class Listener {
  readonly #root: string;
  readonly #name: SocketName;
  readonly #accept: (socket: Socket) => void;
  #server: Server | undefined;
  #path = '';

  constructor(root: string, name: SocketName, accept: (socket: Socket) => void) {
    this.#root = root;
    this.#name = name;
    this.#accept = accept;
  }

  async listen(): Promise<void> {
    // Closing deletes the file by its name, so it must come first. Open connections stay.
    this.close();
    this.#path = runtimeFile(this.#root, this.#name);
    // We hold the lock, so a socket that is there is a dead process's.
    rmSync(this.#path, { force: true });
    this.#server = createServer(this.#accept);
    await once(this.#server.listen(this.#path), 'listening');
  }

  /** Temp cleaners delete sockets that are in use. Returns whether that had happened. */
  listenAgainIfDeleted(): boolean {
    if (!this.#server || existsSync(this.#path)) return false;
    this.listen().catch(logFault);
    return true;
  }

  close(): void {
    this.#server?.close();
  }
}
