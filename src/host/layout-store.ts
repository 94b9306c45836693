import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import type { SavedLayout } from '../api/host.ts';
import { INITIAL_LAYOUT, isShell, type Layout, withPanes } from '../api/layout.ts';
import type { SharedLayout } from '../api/panes.ts';
import { UserError } from '../support/errors.ts';
import { logFault } from '../support/log.ts';
import { Pane } from '../terminal/pane.ts';
import type { Program } from '../terminal/pty.ts';
import { type Colours, terminalColours, themeReport } from '../terminal/queries.ts';
import { PaneSizes } from './pane-sizes.ts';
import type { RolePanes } from './role-panes.ts';

const SMALLEST_SHELL = { cols: 2, rows: 1 };
/** Colours are typed into panes as answers to their queries, so they may be nothing else. */
const COLOUR = /^rgb:[\da-f]{1,4}\/[\da-f]{1,4}\/[\da-f]{1,4}$/i;

interface LayoutEvents {
  /** `by` is the client that made the change, and so knows already. */
  change: [by?: object];
  save: [];
}

/** What all clients share: the layout and the person's shells. */
export class LayoutStore extends EventEmitter<LayoutEvents> {
  readonly sizes: PaneSizes = new PaneSizes((id) => this.pane(id));
  saved: SavedLayout = { layout: INITIAL_LAYOUT, shells: {}, colours: {} };
  readonly #roles: RolePanes;
  readonly #shells = new Map<string, Pane>();
  #shell: Program | null = null;

  constructor(roles: RolePanes) {
    super();
    this.setMaxListeners(0);
    this.#roles = roles;
    roles.on('slots', () => this.emit('change'));
  }

  get state(): SharedLayout {
    const shells = [...this.#shells.keys()];
    const tiled = this.#roles.slots.filter((slot) => slot.tiled).map(({ id }) => id);
    return { layout: withPanes(this.saved.layout, [...tiled, ...shells]), shells };
  }

  /** Takes what a server brings. Only the first one's layout counts, as ours is newer than the file from then on. */
  setUp(saved: SavedLayout, shell: Program): void {
    const first = this.#shell === null;
    this.#shell = shell;
    if (!first) return;
    this.saved = { ...saved, colours: {} };
    this.learnColours(saved.colours);
    for (const [id, folder] of Object.entries(saved.shells)) {
      try {
        this.#startShell(id, folder);
      } catch (error) {
        logFault(error);
      }
    }
  }

  pane(id: string): Pane | undefined {
    return this.#shells.get(id) ?? this.#roles.paneOf(id);
  }

  arrange(layout: Layout, by?: object): void {
    this.saved.layout = layout;
    // At once, so that a shell which has closed leaves no slot for the next of its name.
    this.saved.layout = this.state.layout;
    this.emit('save');
    this.emit('change', by);
  }

  openShell(id: string, beside: string, layout: Layout): void {
    if (!isShell(id) || this.#shells.has(id)) throw new UserError('Another client has just split a pane. Try again.');
    const folder = this.saved.shells[beside] ?? this.#roles.slots.find((slot) => slot.id === beside)?.folder;
    this.#startShell(id, folder);
    this.arrange(layout);
  }

  async closeShell(id: string): Promise<void> {
    const pane = this.#shells.get(id);
    this.#forget(id);
    await pane?.end();
  }

  learnColours(colours: Partial<Colours>): void {
    const { background } = terminalColours;
    for (const layer of ['foreground', 'background'] as const) {
      const colour = colours[layer];
      if (!colour || !COLOUR.test(colour)) continue;
      terminalColours[layer] = colour;
      this.saved.colours[layer] = colour;
    }
    if (terminalColours.background !== background) this.#reportTheme();
    this.emit('save');
  }

  /** Ends the shells. They stay in the saved layout, and the next host opens them again. */
  async close(): Promise<void> {
    await Promise.all([...this.#shells.values()].map((pane) => pane.end()));
  }

  #reportTheme(): void {
    for (const id of [...this.#shells.keys(), ...this.#roles.slots.map((slot) => slot.id)]) {
      const pane = this.pane(id);
      if (pane?.screen.followsTheme()) pane.write(themeReport());
    }
  }

  #startShell(id: string, folder: string | undefined): void {
    if (!this.#shell) throw new UserError('The team is still starting. Try again.');
    const pane = new Pane(SMALLEST_SHELL);
    pane.start({ ...this.#shell, ...(folder && existsSync(folder) && { cwd: folder }) });
    pane.on('exit', () => this.#forget(id));
    this.#shells.set(id, pane);
    this.saved.shells[id] = folder ?? this.#shell.cwd;
  }

  #forget(id: string): void {
    this.#shells.delete(id);
    delete this.saved.shells[id];
    this.arrange(this.saved.layout);
  }
}
