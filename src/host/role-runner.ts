import { EventEmitter } from 'node:events';
import type { Profile, Reading } from '../agents/profile.ts';
import type { Role } from '../config/project.ts';
import { EXTERNAL } from '../config/schema/external.ts';
import type { RoleView } from '../routing/plan-input.ts';
import { Pane } from '../terminal/pane.ts';
import { copiesIn } from './input-box.ts';
import { Keyboard } from './keyboard.ts';
import { Startup } from './startup.ts';
import type { UnsentPrompt } from './unsent-prompt.ts';

/** Screens are read at most this often, however fast they change. */
const READ_EVERY_MS = 50;
/** An agent at work repaints all the time. Whoever is about to press a key takes a look of their own. */
const READ_AT_WORK_MS = 200;
/** A second look after the output stops, for profiles to which silence means something. */
const RECHECK_MS = 1050;

/** What a role is acting on. Tasks that it sends meanwhile belong with that. */
export interface Turn {
  /** The tickets that started it. Empty when the person did. */
  tickets: string[];
  /** The first task sent in it. */
  firstTask: string | null;
}

/** A role at its pane: what its screen says, and who is typing there. It emits `change` when the view does. */
export class RoleRunner extends EventEmitter<{ change: [] }> {
  readonly pane = new Pane();
  readonly keyboard = new Keyboard((bytes) => this.#press(bytes));
  role: Role;
  profile: Profile;
  startup = new Startup();
  lastPrompt = '';
  unsent: UnsentPrompt | null = null;
  delivering = false;
  taking: string | null = null;
  /** How many prompts in a row it has not taken. */
  misses = 0;
  heldOff: RoleView['heldOff'] = null;
  turn: Turn = { tickets: [], firstTask: null };
  /** When it last began to work, until it comes to rest. */
  busySince: number | null = null;
  /** When it was last seen working. */
  workedAt = 0;
  /** When it was last seen at its usage limit. */
  limitedAt = 0;
  #personsTurnAt: number | null = null;
  #reading: Reading = { state: 'starting', box: null, why: 'it has not been started' };
  #since = Date.now();
  #draft = false;
  /** The state while no program runs. */
  #vacant: Reading | null = this.#reading;
  #soon: NodeJS.Timeout | null = null;
  readonly #later = setTimeout(() => this.look(), RECHECK_MS).unref();

  constructor(role: Role, profile: Profile) {
    super();
    this.role = role;
    this.profile = profile;
    this.pane.on('change', () => this.#lookSoon());
  }

  get view(): RoleView {
    const { id, agent, model = null } = this.role;
    const { state, why } = this.#reading;
    const { typedAt } = this.keyboard;
    return {
      id,
      agent,
      model,
      state,
      why,
      since: this.#since,
      draft: this.#draft,
      typedAt,
      delivering: this.delivering,
      taking: this.taking,
      heldOff: this.heldOff,
      outputAt: this.pane.screen.lastOutputAt ?? this.#since,
      personsTurnAt: this.workedAt >= (this.#personsTurnAt ?? 0) ? this.#personsTurnAt : null,
    };
  }

  /** The person's keys. */
  type(bytes: Buffer): void {
    // Looking first lets go of any keys that are still held, so that these do not overtake them.
    const { state } = this.look();
    this.keyboard.type(bytes, { inDialog: state === 'asking' });
    this.#lookSoon();
  }

  beginTurn(tickets: string[], byPerson: boolean): void {
    this.turn = { tickets, firstTask: null };
    this.#personsTurnAt = byPerson ? Date.now() : null;
  }

  starting(why: string): void {
    this.#vacant = { state: 'starting', box: null, why };
    this.look();
  }

  started(): void {
    this.#vacant = null;
    this.startup = new Startup();
    this.lastPrompt = '';
    this.unsent = null;
    this.misses = 0;
    this.heldOff = null;
    this.#personsTurnAt = null;
    this.keyboard.reset();
    this.look();
  }

  ended(why: string): void {
    this.#vacant = { state: 'exited', box: null, why };
    this.startup.end();
    this.look();
  }

  /** Reads the screen as it is at this instant. */
  look(): Reading {
    const now = Date.now();
    const reading = this.#read(now);
    const { state, box } = reading;
    const foreign = Boolean(box?.text) && copiesIn(box, this.lastPrompt) === 0;
    const draft = this.profile.seesBox ? foreign : this.keyboard.hasUnsentText;
    const changed = state !== this.#reading.state || draft !== this.#draft;
    if (state !== this.#reading.state) this.#since = now;
    if (state === 'working') this.workedAt = now;
    if (state === 'limited') this.limitedAt = now;
    if (state === 'working' || state === 'asking') this.busySince ??= now;
    else if (state !== 'unknown') this.busySince = null;
    this.#reading = reading;
    this.#draft = draft;
    this.unsent?.follow(reading);
    if (state === 'idle' || state === 'working' || (state === 'limited' && box)) this.keyboard.flush();
    if (state === 'starting' || state === 'working') this.#later.refresh();
    if (changed) this.emit('change');
    return reading;
  }

  #press(bytes: Buffer): void {
    const way = this.unsent?.makeWayFor(bytes.toString('latin1'), this.#reading);
    if (way) this.pane.write(way);
    if (this.#reading.state === 'idle' && bytes.includes('\r')) this.beginTurn([], true);
    this.pane.write(bytes);
  }

  #read(now: number): Reading {
    const { screen } = this.pane;
    if (this.#vacant) return this.#vacant;
    const reading = this.profile.read(screen, now);
    return this.role.agent === EXTERNAL ? reading : this.startup.follow(reading, screen, now);
  }

  #lookSoon(): void {
    const wait = this.#reading.state === 'working' ? READ_AT_WORK_MS : READ_EVERY_MS;
    this.#soon ??= setTimeout(() => {
      this.#soon = null;
      this.#later.refresh();
      this.look();
    }, wait);
  }
}
