import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { paneEnvironment } from '../api/environment.ts';
import { isShell, type Layout, tiledRoles, withPanes } from '../api/layout.ts';
import type { SharedLayout } from '../api/panes.ts';
import type { Project } from '../config/project.ts';
import { PaneSizes } from '../host/pane-sizes.ts';
import { UserError } from '../support/errors.ts';
import { logFault } from '../support/log.ts';
import type { LiveTeam } from '../team/live-team.ts';
import { Pane } from '../terminal/pane.ts';
import { type Colours, terminalColours } from '../terminal/queries.ts';
import { loadLayout, type SavedLayout, saveLayout } from './layout-file.ts';

const SMALLEST_SHELL = { cols: 2, rows: 1 };

/** What all clients share: the layout and the person's shells. `change` names the client that knows already. */
export class LayoutStore extends EventEmitter<{ change: [by?: object] }> {
  readonly sizes: PaneSizes = new PaneSizes((id) => this.pane(id));
  readonly #team: LiveTeam;
  readonly #saved: SavedLayout;
  readonly #shells = new Map<string, Pane>();

  constructor(team: LiveTeam) {
    super();
    this.setMaxListeners(0);
    this.#team = team;
    this.#saved = loadLayout(this.#project.workspace);
    Object.assign(terminalColours, this.#saved.colours);
    for (const [id, folder] of Object.entries(this.#saved.shells)) {
      try {
        this.#startShell(id, folder);
      } catch (error) {
        logFault(error);
      }
    }
  }

  get state(): SharedLayout {
    const shells = [...this.#shells.keys()];
    return { layout: withPanes(this.#saved.layout, [...tiledRoles(this.#project.roles), ...shells]), shells };
  }

  pane(id: string): Pane | undefined {
    return this.#shells.get(id) ?? this.#team.runners.get(id)?.pane;
  }

  arrange(layout: Layout, by?: object): void {
    this.#saved.layout = layout;
    // At once, so that a shell which has closed leaves no slot for the next of its name.
    this.#saved.layout = this.state.layout;
    saveLayout(this.#project.workspace, this.#saved);
    this.emit('change', by);
  }

  openShell(id: string, beside: string, layout: Layout): void {
    if (!isShell(id) || this.#shells.has(id)) throw new UserError('Another client has just split a pane. Try again.');
    const folder = this.#saved.shells[beside] ?? this.#team.runners.get(beside)?.role.folder ?? this.#project.root;
    this.#startShell(id, folder);
    this.#saved.shells[id] = folder;
    this.arrange(layout);
  }

  async closeShell(id: string): Promise<void> {
    const pane = this.#shells.get(id);
    this.#forget(id);
    await pane?.end();
  }

  learnColours(colours: Partial<Colours>): void {
    Object.assign(terminalColours, colours);
    Object.assign(this.#saved.colours, colours);
    saveLayout(this.#project.workspace, this.#saved);
  }

  /** Ends the shells. They stay in the layout, and the next server opens them again. */
  async close(): Promise<void> {
    await Promise.all([...this.#shells.values()].map((pane) => pane.end()));
  }

  get #project(): Project {
    return this.#team.store.getState().project;
  }

  #startShell(id: string, folder: string): void {
    const pane = new Pane(SMALLEST_SHELL);
    const cwd = existsSync(folder) ? folder : this.#project.root;
    pane.start({ command: [process.env.SHELL || '/bin/sh'], cwd, env: paneEnvironment(this.#project) });
    pane.on('exit', () => this.#forget(id));
    this.#shells.set(id, pane);
  }

  #forget(id: string): void {
    this.#shells.delete(id);
    delete this.#saved.shells[id];
    this.arrange(this.#saved.layout);
  }
}
