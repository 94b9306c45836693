import type { Connection } from '../api/connection.ts';
import { type LinkCommand, openLink } from '../api/link.ts';
import * as panes from '../api/panes.ts';
import { RemotePane } from './remote-pane.ts';

/**
 * Shows the panes of one other machine, to whose pane host we are one more client. They have a link of their own, so
 * that a key waits neither for the server nor behind a transfer of commits.
 */
export class RemotePanes {
  readonly #name: string;
  readonly #panes = new Map<string, RemotePane>();
  #rpc: Connection | null = null;
  #link = new AbortController();

  constructor(name: string) {
    this.#name = name;
  }

  get(role: string): RemotePane | undefined {
    return this.#panes.get(role);
  }

  setRoles(roles: string[]): void {
    for (const role of this.#panes.keys()) if (!roles.includes(role)) this.#panes.delete(role);
    for (const role of roles) if (!this.#panes.has(role)) this.#open(role);
    if (roles.length === 0) this.#link.abort();
  }

  /** Replaces the link, or with null only closes it. Resolves when the new one has ended. */
  async connect(command: LinkCommand | null): Promise<void> {
    this.#link.abort();
    this.#use(null);
    if (!command) return;
    this.#link = new AbortController();
    const { signal } = this.#link;
    const { rpc } = await openLink(command, undefined, signal);
    rpc.onNotification(panes.frames, (frames) => {
      for (const frame of frames) this.#panes.get(frame.pane)?.draw(frame);
    });
    await rpc.sendRequest(panes.watch);
    if (!signal.aborted) this.#use(rpc);
    await rpc.closed;
    if (!signal.aborted) this.#use(null);
  }

  #open(role: string): void {
    const pane = new RemotePane(role, this.#sendView);
    pane.rpc = this.#rpc;
    pane.announce(`${role} runs on ${this.#name}.`);
    this.#panes.set(role, pane);
  }

  #use(rpc: Connection | null): void {
    const isLost = this.#rpc !== null && rpc === null;
    this.#rpc = rpc;
    for (const pane of this.#panes.values()) {
      pane.rpc = rpc;
      if (isLost) pane.showBanner(`${this.#name} is out of reach. Keys are not sent.`);
    }
    this.#sendView();
  }

  /** Only the panes that someone looks at cross the link. */
  readonly #sendView = (): void => {
    const shown = [...this.#panes].filter(([, pane]) => pane.listenerCount('change') > 0);
    const sizes = Object.fromEntries(shown.map(([id, { screen }]) => [id, { cols: screen.cols, rows: screen.rows }]));
    // The focus is reported to each pane as input, like the mouse.
    this.#rpc?.sendNotification(panes.view, { sizes, focus: null });
  };
}
