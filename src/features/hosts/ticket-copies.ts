import { readFile } from 'node:fs/promises';
import { relative } from 'node:path';
import type { Entry } from '../../board/entry.ts';
import type { TeamState } from '../../routing/plan-input.ts';
import { sameAddress } from '../../tickets/address.ts';
import * as contract from './contract.ts';
import type { WorkerLink } from './worker-link.ts';

/** Keeps on a host a copy of each thread that one of its roles has a part in, at the paths that the tickets have here. */
export class TicketCopies {
  readonly #link: WorkerLink;
  /** The digest of what the host has, by path. */
  #sent = new Map<string, string>();

  constructor(link: WorkerLink) {
    this.#link = link;
    // It may come back with an empty disk.
    link.on('outage', () => this.#sent.clear());
  }

  async send({ project, board, history }: TeamState): Promise<void> {
    const roles = project.roles.filter(({ host }) => host === this.#link.name);
    const isOurs = ({ id, ticket }: Entry): boolean =>
      roles.some(
        (role) =>
          history.deliveries.get(id, role.id) || sameAddress(ticket.to, role.id) || sameAddress(ticket.from, role.id),
      );
    const entries = [...board.values()].filter(({ ticket }) => !ticket.archived);
    const threads = new Set(entries.filter(isOurs).map(({ thread }) => thread));
    const tickets = entries.filter(({ thread }) => threads.has(thread)).map(({ ticket }) => ticket);
    const fresh = tickets.filter(({ path, digest }) => this.#sent.get(path) !== digest);
    const texts: Record<string, string> = {};
    for (const { path } of fresh) {
      // It may just have been filed away.
      const text = await readFile(path, 'utf8').catch(() => null);
      if (text !== null) texts[relative(project.workspace.root, path)] = text;
    }
    if (fresh.length > 0) await this.#link.request(contract.writeTickets, texts);
    this.#sent = new Map(tickets.map(({ path, digest }) => [path, digest]));
  }
}
