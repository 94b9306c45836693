import { setTimeout as sleep } from 'node:timers/promises';
import type { Connection } from '../../api/connection.ts';
import type { CommandCall } from '../../api/contract.ts';
import { showRemote } from '../../api/host.ts';
import type { LinkCommand } from '../../api/link.ts';
import { messageOf } from '../../support/errors.ts';
import { logFault } from '../../support/log.ts';
import { Queues } from '../../support/queues.ts';
import type { LiveTeam } from '../../team/live-team.ts';
import { type Checkouts, type Machine, OutOfReach, type PaneHost, type Programs } from '../../team/machine.ts';
import { linkCommand } from './connect.ts';
import * as contract from './contract.ts';
import { noteHostInUse } from './hosts-in-use.ts';
import { remoteCheckouts } from './remote-checkouts.ts';
import { RemotePaneHost } from './remote-pane-host.ts';
import { remotePrograms } from './remote-programs.ts';
import { answerCall } from './role-calls.ts';
import { TicketCopies } from './ticket-copies.ts';
import { WorkerLink } from './worker-link.ts';
import { WorktreeSync } from './worktree-sync.ts';

/** Work under way is fetched this often, which bounds what is lost if the host is. */
const FETCH_MS = 15_000;
/** The server has 15 s to stop. `down` tries again afterwards. */
const STOP_MS = 8000;
const SHOW_AGAIN_MS = 2000;

/** What only the server can provide. */
export interface ServerParts {
  /** The pane host of this machine, which shows the other's panes. */
  local: PaneHost;
  runCommand(call: CommandCall): Promise<unknown>;
}

/** A host, as a running team uses it. */
export class RemoteMachine implements Machine {
  readonly panes: RemotePaneHost;
  readonly programs: Programs;
  readonly checkouts: Checkouts;
  readonly #team: LiveTeam;
  readonly #server: ServerParts;
  readonly #link: WorkerLink;
  readonly #sync: WorktreeSync;
  readonly #tickets: TicketCopies;
  readonly #calls = new Queues();
  /** When each role had last been seen working, as of its last fetch. */
  readonly #fetched = new Map<string, number>();
  readonly #timer = setInterval(() => void this.#fetchChanged(), FETCH_MS);

  constructor(team: LiveTeam, name: string, server: ServerParts) {
    this.#team = team;
    this.#server = server;
    const link = new WorkerLink(
      name,
      () => team.store.getState().project,
      (rpc) => this.#join(rpc),
    );
    this.#link = link;
    this.#sync = new WorktreeSync(link, team);
    this.#tickets = new TicketCopies(link);
    this.panes = new RemotePaneHost(link, () => this.#tickets.send(team.store.getState()));
    this.programs = remotePrograms(link, ({ id }) => this.#sync.push(id));
    this.checkouts = remoteCheckouts(link, this.#sync);
    this.panes.on('state', ({ role, busySince }) => busySince === null && void this.#fetchIfChanged(role));
  }

  leave(): void {
    clearInterval(this.#timer);
    this.#link.close();
  }

  async stop(): Promise<void> {
    const end = async (): Promise<void> => {
      await this.#fetchChanged();
      await this.#link.request(contract.stopPanes, undefined);
      noteHostInUse(this.#link.project().root, this.#link.name, undefined);
    };
    await Promise.race([end().catch(() => {}), sleep(STOP_MS, null, { ref: false })]);
    this.leave();
  }

  /** The roles stay out of reach until all that they did meanwhile is in, so that nobody is reminded of a reply in vain. */
  async #join(rpc: Connection): Promise<void> {
    const { root, config } = this.#link.project();
    const settings = config.hosts[this.#link.name];
    if (settings) noteHostInUse(root, this.#link.name, settings);
    const context = {
      ...this.#server,
      team: this.#team,
      host: this.#link.name,
      fetch: (role: string) => this.#fetch(role),
    };
    // In turn, since a call from a link that was cut may still be under way when it comes again.
    rpc.onRequest(contract.roleCall, (call) =>
      this.#calls.run('', 1, async () => {
        const answer = await answerCall(context, call);
        // The role is told the path of what it wrote, and may look there.
        await this.#tickets.send(this.#team.store.getState());
        return answer;
      }),
    );
    // Files may have been written with no turn to show for it, as by a command left running.
    this.#fetched.clear();
    await this.panes.join(rpc);
    await rpc.sendRequest(contract.openOutbox);
    this.#showPanes(rpc).catch(logFault);
  }

  async #showPanes(rpc: Connection): Promise<void> {
    const { name: host } = this.#link;
    const show = (command: LinkCommand | null): Promise<void> =>
      this.#server.local.rpc.sendRequest(showRemote, { host, command });
    // A link that has gone silent is noticed here first. A server that is being replaced leaves the panes on show.
    const hide = (): void => void (this.#link.outage && show(null).catch(logFault));
    void rpc.closed.then(() => this.#link.once('outage', hide));
    while (!rpc.stream.destroyed) {
      await show(await linkCommand(this.#link.project(), host, 'panes')).catch((error) => {
        if (!rpc.stream.destroyed)
          this.#team.tell({
            key: `panes:${host}:${messageOf(error)}`,
            text: `The panes of ${host} cannot be shown: ${messageOf(error)}`,
          });
      });
      await sleep(SHOW_AGAIN_MS);
    }
  }

  async #fetchChanged(): Promise<void> {
    const roles = this.#link.project().roles.filter(({ host }) => host === this.#link.name);
    await Promise.all(roles.map(({ id }) => this.#fetchIfChanged(id)));
  }

  async #fetchIfChanged(role: string): Promise<void> {
    const workedAt = this.panes.stateOf(role)?.workedAt ?? 0;
    if (workedAt === (this.#fetched.get(role) ?? 0)) return;
    this.#fetched.set(role, workedAt);
    await this.#fetch(role);
  }

  /** It never rejects. */
  async #fetch(role: string): Promise<void> {
    await this.#sync.fetch(role).catch((error) => {
      this.#fetched.delete(role);
      if (error instanceof OutOfReach) return;
      const text = `${role}'s work cannot be fetched from ${this.#link.name}: ${messageOf(error)}`;
      this.#team.tell({ key: `fetch:${role}:${messageOf(error).slice(0, 40)}`, text, role });
    });
  }
}
