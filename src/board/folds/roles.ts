import type { Role } from '../../config/project.ts';
import type { JournalLine } from '../../journal/event.ts';
import type { AgentChoice, Placement } from '../../journal/events/roles.ts';
import { PagedMap } from '../../support/pages.ts';

export interface Conversation extends AgentChoice {
  id: string;
  role: string;
  /** Where its agent worked. */
  folder?: string;
}

/** What the journal says of each role. */
export class RoleHistory {
  readonly paused = new Set<string>();
  readonly pausedAt = new Map<string, number>();
  /** For each paused role, the tickets that the person has released since the pause began. */
  readonly releasedInPause = new Map<string, Set<string>>();
  /** Every conversation of every role, by id. Each has the model that it ran last. */
  readonly conversations = new PagedMap<Conversation>();
  /** The conversation that each role's next launch goes on with. */
  readonly current = new Map<string, Conversation>();
  /** Since when each role has been at its usage limit. */
  readonly limitedSince = new Map<string, number>();
  /** Since when each role's turns have been ending in errors. */
  readonly erroredSince = new Map<string, number>();
  /** The roles whose turn was cut short, and that have yet to be told to go on. */
  readonly cutShort = new Set<string>();
  readonly continuedAt = new Map<string, number>();
  /** The roles whose settings a reload has changed since they were launched. */
  readonly outdated = new Set<string>();
  /** Each role's last process, until a clean stop, with the project folder of the server that ran it. */
  readonly processes = new Map<string, { tag: string; exited: boolean; root?: string }>();
  /** The roles that a change has taken out of the checkout, or given to another agent. */
  readonly placements = new Map<string, Placement>();
  /** The host of each role that is away from its usual one. */
  readonly relocations = new Map<string, string>();
  /** A conversation belongs to a folder, so a role that moves between checkout and worktree leaves one in each. */
  private readonly leftBehind = new Map<string, Conversation | undefined>();
  private readonly switches = new Map<string, AgentChoice & { configured: AgentChoice }>();
  /** The processes that have been asked for, and of which the host has yet to tell. */
  private readonly launching = new Map<string, { tag: string; root?: string }>();
  private root: string | undefined;

  apply(line: JournalLine): void {
    this.#applyProcesses(line);
    this.#applyHolds(line);
    if (line.type === 'moved') this.#move(line.role, line);
    else if (line.type === 'relocated') this.#relocate(line.role, line.host);
    // A switch, as at a usage limit, overrules the agent that a change asked for.
    else if (line.type === 'switched') this.#move(line.role, { worktree: this.placements.get(line.role)?.worktree });
  }

  /** The process tags of what may still run for this project. A copy of one has its journal, but not its processes. */
  leftoversIn(root: string): string[] {
    const all = [...this.processes.values(), ...this.launching.values()];
    return all.filter((it) => it.root === root).map(({ tag }) => tag);
  }

  /** A role as it is played now, after any `switch` or move. Its `args` are for the agent that the config names. */
  effectiveRole(configured: Role): Role {
    const role = this.#afterSwitch(configured);
    const placement = this.placements.get(role.id);
    if (!placement) return role;
    const { worktree, agent = role.agent } = placement;
    const placed = { ...role, folder: worktree ? role.worktreeFolder : role.folder };
    return agent === role.agent ? placed : { ...placed, agent, model: undefined, args: [] };
  }

  #move(role: string, { worktree, agent }: Placement): void {
    if (worktree !== this.placements.get(role)?.worktree) {
      const waiting = this.leftBehind.get(role);
      this.leftBehind.set(role, this.current.get(role));
      if (waiting) this.current.set(role, waiting);
      else this.current.delete(role);
    }
    if (worktree || agent) this.placements.set(role, { worktree, agent });
    else this.placements.delete(role);
  }

  #relocate(role: string, host: string | undefined): void {
    if (host) this.relocations.set(role, host);
    else this.relocations.delete(role);
    // A conversation stays on the machine that had it.
    this.current.delete(role);
  }

  #afterSwitch(role: Role): Role {
    const switched = this.switches.get(role.id);
    if (switched?.configured.agent !== role.agent || switched.configured.model !== role.model) return role;
    const { agent, model } = switched;
    return { ...role, agent, model, args: agent === role.agent ? role.args : [] };
  }

  #applyProcesses(line: JournalLine): void {
    if (line.type === 'up') this.root = line.root;
    else if (line.type === 'down') for (const tags of [this.processes, this.launching]) tags.clear();
    else if (line.type === 'launching') this.launching.set(line.role, { tag: line.mark, root: this.root });
    else if (line.type === 'switched') this.switches.set(line.role, line);
    else if (line.type === 'restarted') {
      const earlier = this.conversations.get(line.conversation ?? '');
      if (earlier) this.current.set(line.role, earlier);
      else if (line.fresh) this.current.delete(line.role);
    } else if (line.type === 'reloaded') {
      this.outdated.clear();
      for (const role of line.outdated ?? []) this.outdated.add(role);
    } else if (line.type === 'exited' || line.type === 'stopped') {
      const process = this.processes.get(line.role);
      if (process) process.exited = true;
    } else if (line.type === 'launched') {
      const { role, agent, model, folder, mark, conversation: id } = line;
      this.processes.set(role, { tag: mark, exited: false, root: this.root });
      this.launching.delete(role);
      this.outdated.delete(role);
      if (!id) return;
      const conversation = { id, role, agent, model, folder };
      this.conversations.set(id, conversation);
      this.current.set(role, conversation);
    }
  }

  #applyHolds(line: JournalLine): void {
    switch (line.type) {
      case 'paused':
        this.paused.add(line.role);
        this.pausedAt.set(line.role, Date.parse(line.at));
        this.releasedInPause.set(line.role, new Set());
        break;
      case 'released':
        for (const released of this.releasedInPause.values()) released.add(line.ticket);
        break;
      case 'resumed':
        this.paused.delete(line.role);
        this.releasedInPause.delete(line.role);
        break;
      case 'limited':
        this.limitedSince.set(line.role, Date.parse(line.at));
        this.erroredSince.delete(line.role);
        break;
      case 'errored':
        this.erroredSince.set(line.role, Date.parse(line.at));
        this.limitedSince.delete(line.role);
        break;
      case 'recovered':
      case 'switched':
        this.erroredSince.delete(line.role);
        this.limitedSince.delete(line.role);
        break;
      case 'continued':
        this.continuedAt.set(line.role, Date.parse(line.at));
        this.cutShort.delete(line.role);
        break;
      case 'delivered':
        this.cutShort.delete(line.role);
        break;
      case 'launched':
        if (!line.resumed) this.cutShort.delete(line.role);
    }
    if ((line.type === 'interrupted' || line.type === 'recovered') && line.goOn) this.cutShort.add(line.role);
  }
}
