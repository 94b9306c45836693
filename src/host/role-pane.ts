import { EventEmitter } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isRefused, type Reading } from '../agents/profile.ts';
import { type Fixture, saveScreen } from '../agents/saved-screen.ts';
import { screenReader } from '../agents/screen-rules.ts';
import type {
  AgentProcess,
  Launch,
  PaneRules,
  PaneState,
  Submit,
  SubmitNews,
  SubmitResult,
  Vacancy,
} from '../api/host.ts';
import { oneLine } from '../support/text.ts';
import { Pane } from '../terminal/pane.ts';
import { linesOf, type Screen } from '../terminal/screen.ts';
import { BackgroundCommands } from './background-commands.ts';
import { copiesIn } from './input-box.ts';
import { Keyboard } from './keyboard.ts';
import { Mailbox } from './mailbox.ts';
import { Startup } from './startup.ts';
import { submitPrompt } from './submit-prompt.ts';
import { Suggestions } from './suggestions.ts';
import { resumeAfterSuspend } from './suspend.ts';
import type { UnsentPrompt } from './unsent-prompt.ts';

/** Screens are read at most this often, however fast they change. */
const READ_EVERY_MS = 50;
/** An agent at work repaints all the time. Whoever is about to press a key reads the screen again first. */
const READ_AT_WORK_MS = 200;
/** A second look after the output stops, for profiles to which silence means something. */
const RECHECK_MS = 1050;
/** An unknown screen is read again for this long after its last output, as a rule may be waiting for silence. */
const QUIET_WITHIN_MS = 10_000;
/** How much of its screen is kept when an agent exits. */
const OUTPUT_LINES = 3;

interface RolePaneEvents {
  /** The server must hear of this at once. */
  change: [];
  /** Only timestamps have changed, so the server can be told later. */
  activity: [];
}

/** A role's pane: its agent, what the screen says of it, and who is typing there. */
export class RolePane extends EventEmitter<RolePaneEvents> {
  readonly role: string;
  readonly pane = new Pane();
  readonly keyboard = new Keyboard((bytes) => this.#press(bytes));
  readonly mailbox = new Mailbox(() => this.emit('change'));
  rules: PaneRules | null = null;
  startup = new Startup();
  lastPrompt = '';
  unsent: UnsentPrompt | null = null;
  /** How many prompts in a row it has not taken. */
  misses = 0;
  busySince: number | null = null;
  workedAt = 0;
  /** Goes up whenever we or the person begin a turn. */
  turns = 0;
  interruptedAt = 0;
  #suggestions = new Suggestions();
  #limitedAt = 0;
  #background = new BackgroundCommands();
  #enteredAt = 0;
  #process: AgentProcess | null = null;
  #submitting: { submit: Submit; news: Set<SubmitNews> } | null = null;
  #taken: PaneState['taken'] = null;
  #reading: Reading = { state: 'starting', box: null, why: 'it has not been started' };
  #readScreen: (screen: Screen, now: number) => Reading = () => this.#reading;
  #since = Date.now();
  #draft = false;
  /** The state while no program runs. */
  #vacant: Reading | null = this.#reading;
  #message: string | undefined;
  #ending: Promise<unknown> = Promise.resolve();
  #soon: NodeJS.Timeout | null = null;
  readonly #later = setTimeout(() => this.look(), RECHECK_MS).unref();

  constructor(role: string) {
    super();
    this.role = role;
    this.pane.on('change', () => this.#lookSoon());
    this.pane.on('exit', (cause) => this.#onExit(cause));
  }

  /** Whether its rules can find the input box. */
  get seesBox(): boolean {
    return this.rules?.screen.seesBox ?? false;
  }

  get state(): PaneState {
    const { state, why, box } = this.#reading;
    const { ready, over, inDialog } = this.startup;
    return {
      role: this.role,
      state,
      why,
      since: this.#since,
      hasBox: box !== null,
      draft: this.#draft,
      typedAt: this.keyboard.typedAt,
      enteredAt: this.#enteredAt,
      outputAt: this.pane.screen.lastOutputAt ?? this.#since,
      busySince: this.busySince,
      workedAt: this.workedAt,
      limitedAt: this.#limitedAt,
      backgroundSince: this.#background.since,
      startup: { ready, over, inDialog },
      process: this.#process,
      submitting: this.#submitting?.submit ?? null,
      taken: this.#taken,
      mailbox: this.mailbox.state,
    };
  }

  /** Starts an agent, once the last one has ended. */
  async start({ program, files, messageFile, rules, memo }: Launch): Promise<void> {
    const vacancy = this.#vacant;
    await this.#ending;
    if (!vacancy || this.#vacant !== vacancy) throw new Error(`${this.role} was started or stopped meanwhile.`);
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, text);
    }
    this.mailbox.open(messageFile);
    const { pid, tag } = this.pane.start(program);
    this.#process = { pid, tag, memo, startedAt: Date.now(), exit: null };
    this.rules = rules;
    this.#readScreen = screenReader(rules.screen);
    this.#vacant = null;
    this.#message = undefined;
    this.#taken = null;
    this.#enteredAt = 0;
    this.startup = new Startup();
    this.#suggestions = new Suggestions();
    this.#background = new BackgroundCommands();
    this.lastPrompt = '';
    this.unsent = null;
    this.misses = 0;
    this.keyboard.reset();
    this.look();
    this.emit('change');
  }

  setRules(rules: PaneRules): void {
    this.#readScreen = screenReader(rules.screen);
    this.rules = rules;
    this.look();
  }

  /** The screen, and what the rules alone make of it. */
  fixture(): Fixture {
    const now = Date.now();
    const { screen } = this.pane;
    return { reading: this.#readScreen(screen, now), screen: saveScreen(screen, now) };
  }

  /** Ends the agent, if there is one, and all that it started. */
  async vacate({ state, why, message }: Vacancy): Promise<void> {
    this.#vacant = { state, why, box: null };
    this.#process = null;
    this.#ending = Promise.all([this.#ending, this.pane.end()]).then(() => {});
    if (message && message !== this.#message) this.pane.announce(message);
    this.#message = message;
    if (state === 'exited') this.startup.end();
    this.look();
    this.emit('change');
    await this.#ending;
  }

  /** The person's keys. */
  type(bytes: Buffer): void {
    // Looking first lets go of any keys that are still held, so that these do not overtake them.
    const { state } = this.look();
    this.keyboard.type(bytes, { inDialog: state === 'asking' });
    this.#lookSoon();
  }

  /** Types a prompt. It goes on to its end even if the server that asked for it has gone. */
  async submit(submit: Submit): Promise<SubmitResult> {
    const news = new Set<SubmitNews>();
    const process = this.#process;
    const take = (receipt: 'verified' | 'unverified'): void => {
      this.unsent = null;
      this.misses = 0;
      this.#taken = { ...submit, receipt };
      this.emit('change');
    };
    this.#submitting = { submit, news };
    this.turns++;
    this.emit('change');
    try {
      const outcome = await submitPrompt(this, {
        ...submit,
        wanted: () => !news.has('withdrawn'),
        answered: () => news.has('answered'),
      });
      // The next process starts with a clean slate.
      if (this.#process !== process) return { outcome: 'withheld', misses: 1 };
      if (outcome === 'verified' || outcome === 'unverified') {
        take(outcome);
        return { outcome, misses: 0 };
      }
      if (this.unsent && this.lastPrompt === submit.prompt) this.unsent.onSubmitted = () => take('unverified');
      if (outcome === 'ignored') {
        // From here on the text counts as a draft, so that we stop pressing Enter.
        this.lastPrompt = '';
        this.unsent?.awaitOurEnter();
      }
      return { outcome, misses: ++this.misses };
    } finally {
      this.#submitting = null;
      this.look();
      this.emit('change');
    }
  }

  hear(id: string, news: SubmitNews): void {
    if (this.#submitting?.submit.id === id) this.#submitting.news.add(news);
  }

  /** Reads the screen as it is at this instant. */
  look(): Reading {
    const now = Date.now();
    const { screen } = this.pane;
    const wasOver = this.startup.over;
    const reading =
      this.#vacant ??
      this.startup.follow(this.#suggestions.follow(this.#readScreen(screen, now), now, this.lastPrompt), screen, now);
    const { state, box, why } = reading;
    const foreign = Boolean(box?.text) && copiesIn(box, this.lastPrompt) === 0;
    const draft = this.seesBox ? foreign : this.keyboard.hasUnsentText;
    // The words of a limit say when it ends.
    const reworded = state === 'limited' && why !== this.#reading.why;
    const changed = state !== this.#reading.state || reworded || draft !== this.#draft || wasOver !== this.startup.over;

    if (state !== this.#reading.state) this.#since = now;
    if (state === 'working') this.workedAt = now;
    if (isRefused(state)) this.#limitedAt = now;
    const background = state === 'idle' && this.rules?.screen.background;
    if (background) this.#background.follow(background, screen, now);
    if (state === 'working' || state === 'asking') this.busySince ??= now;
    else if (state !== 'unknown') this.busySince = null;
    this.#reading = reading;
    this.#draft = draft;

    if (this.busySince === null) this.mailbox.withdraw();
    this.unsent?.follow(reading);
    if (state === 'idle' || state === 'working' || (isRefused(state) && box)) this.keyboard.flush();
    const mayFallQuiet = state === 'unknown' && now - (screen.lastOutputAt ?? 0) < QUIET_WITHIN_MS;
    if (state === 'starting' || state === 'working' || mayFallQuiet) this.#later.refresh();
    this.emit(changed ? 'change' : 'activity');
    return reading;
  }

  /** Ends the agent and the pane's timers, for good. */
  async close(): Promise<void> {
    await this.vacate({ state: 'exited', why: 'it was stopped' });
    clearTimeout(this.#later);
  }

  #press(bytes: Buffer): void {
    const way = this.unsent?.makeWayFor(bytes.toString('latin1'), this.#reading);
    if (way) this.pane.write(way);
    this.pane.write(bytes);
    if (this.#reading.state !== 'asking') this.#suggestions.pressed(bytes, Date.now());
    void resumeAfterSuspend(this, bytes);
    if (this.#reading.state !== 'idle' || !bytes.includes('\r')) return;
    this.#enteredAt = Date.now();
    this.turns++;
    this.emit('change');
  }

  /** Whether it starts again is for the server to say. */
  #onExit(cause: string): void {
    const output = oneLine(linesOf(this.pane.screen).filter(Boolean).slice(-OUTPUT_LINES).join(' '));
    const midTurn = this.busySince !== null && this.startup.ready;
    if (this.#process) this.#process.exit = { cause, output, midTurn };
    this.#vacant = { state: 'starting', box: null, why: `it ended with ${cause}` };
    this.look();
    this.emit('change');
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
