// The terminal thread. Whatever it imports is on a key's way, so it imports no Ink and no parser: see threads.ts.
import { Worker } from 'node:worker_threads';
import { onExit } from 'signal-exit';
import { type Client, connectHost, requireSameProtocol } from '../api/client.ts';
import type { Connection, Notification, Request } from '../api/connection.ts';
import * as contract from '../api/contract.ts';
import * as panes from '../api/panes.ts';
import { UserError } from '../support/errors.ts';
import { selfCommand } from '../support/install.ts';
import { FOCUS_IN, PLAIN_MODES } from '../terminal/cells.ts';
import { TAG_VARIABLE } from '../terminal/process-tag.ts';
import type { KeySource } from './actions/keymap.ts';
import { summaryOf } from './crop.ts';
import { KeyPath } from './input/key-path.ts';
import { tokenReader } from './input/reader.ts';
import { colourQuery, decodeColour, isThemeChange } from './input/reports.ts';
import { Painter } from './painter.ts';
import { Terminal, terminalSize } from './screen/terminal.ts';
import * as threads from './threads.ts';

/** The UI thread rests most of the time, and V8 would otherwise keep up to 48 MB for its new objects. */
const UI_LIMITS = { maxYoungGenerationSizeMb: 3 };
/** Given a `fetch`, Ink's layout engine loads Node's HTTP client to read its own code. Node 23 dropped this flag. */
const UI_FLAGS = Number.parseInt(process.versions.node, 10) < 23 ? ['--no-experimental-fetch'] : [];

export type Ending = 'detached' | 'stopped' | 'lost';
/** The person wants the team of another project. */
export interface Switch {
  to: string;
}

export interface TuiOptions {
  root: string;
  readOnly: boolean;
  /** The person's own key settings. */
  keys: KeySource[];
  switched?: boolean;
  review?: string;
}

/** Shows a team until the person leaves or the host ends. `server` is only looked at, and closed. */
export async function runTui(server: Client, options: TuiOptions): Promise<Ending | Switch> {
  requireSameProtocol(server);
  server.close();
  if (options.review === undefined) refuseNesting(options.root);
  const worker = new Worker(selfCommand[1], {
    // React's development build leaks. The thread puts the variable back for the programs that it starts.
    env: { ...process.env, NODE_ENV: 'production' },
    workerData: process.env.NODE_ENV,
    resourceLimits: UI_LIMITS,
    execArgv: UI_FLAGS,
  });
  const crashed = new Promise<never>((_, reject) => worker.on('error', reject));
  const ui = threads.connectThread(worker);
  const host = await connectHost(options.root);
  try {
    return host ? await show(host.rpc, ui, crashed, options) : 'lost';
  } finally {
    host?.close();
    await worker.terminate();
  }
}

async function show(
  host: Connection,
  ui: Connection,
  crashed: Promise<never>,
  options: TuiOptions,
): Promise<Ending | Switch> {
  let ending: Ending | Switch = 'lost';
  const detach = (): void => {
    ending = 'detached';
    host.close();
  };
  const terminal = new Terminal();
  const painter = new Painter(terminal);
  const summarize = (): void =>
    ui.sendNotification(
      threads.paneSummaries,
      [...painter.panes].map(([id, screen]) => [id, summaryOf(screen)]),
    );
  const redraw = (): void => ui.sendNotification(threads.resized, terminalSize());
  // Keys that were typed while the terminal was not ours are still waiting in it. Two turns of the event loop read them
  // before anything is drawn, so they count as typed at a blank screen.
  const drawAfresh = (): void => {
    painter.noteBlank();
    setImmediate(() => setImmediate(redraw));
  };

  relay(ui, host, summarize);
  host.onNotification(contract.stopping, () => {
    ending = 'stopped';
    ui.sendNotification(contract.stopping);
  });
  let isStopUnfinished = false;
  host.onNotification(contract.stopUnfinished, () => {
    isStopUnfinished = true;
  });
  host.onNotification(panes.frames, (frames) => {
    for (const frame of frames) {
      painter.paintFrame(frame);
      if (frame.offer) ui.sendNotification(threads.offered, frame.offer);
      // The other agents ring at the end of every turn, and most turns need nobody.
      if (frame.bell && frame.pane === painter.focus) terminal.write('\x07');
    }
  });
  ui.onNotification(threads.picture, (picture) => painter.paint(picture));
  ui.onNotification(threads.signal, (bytes) => process.stdout.write(bytes));
  ui.onRequest(threads.lend, () => terminal.lend());
  ui.onNotification(threads.reclaim, () => {
    terminal.reclaim();
    drawAfresh();
  });
  ui.onNotification(threads.detach, detach);
  ui.onNotification(threads.switchTo, (to) => {
    ending = { to };
    host.close();
  });
  const endChildren = followChildren(ui);

  const opened = ui.sendRequest(threads.open, { ...options, size: terminalSize() });
  const { prefix, mouse } = await Promise.race([opened, crashed]);
  const keys = new KeyPath(prefix, {
    modesOf: (pane) => painter.panes.get(pane)?.modes ?? PLAIN_MODES,
    toPane: (input) => host.sendNotification(panes.input, input),
    toUi(tokens, count) {
      summarize();
      ui.sendNotification(threads.tokens, { tokens, count, screenNumber: painter.screenNumber });
    },
  });
  ui.onRequest(threads.quietFor, () => Date.now() - keys.usedAt);
  ui.onNotification(threads.route, (route) => {
    keys.route = route;
    painter.focusOn(route.focus);
  });

  const read = tokenReader(
    (tokens) => {
      for (const { bytes } of tokens) if (bytes.length > 2) followTheme(bytes, terminal, host);
      keys.take(tokens);
    },
    (bytes) => terminal.write(bytes),
  );
  terminal.take(mouse);
  try {
    drawAfresh();
    process.stdout.on('resize', redraw);
    process.stdin.on('data', read).on('end', detach).on('error', detach);
    await Promise.race([host.closed, crashed]);
    return ending;
  } finally {
    process.stdout.off('resize', redraw);
    process.stdin.off('data', read).off('end', detach);
    ui.close();
    terminal.giveBack();
    endChildren();
    if (isStopUnfinished) console.error(contract.UNFINISHED_STOP);
  }
}

function followTheme(report: string, terminal: Terminal, host: Connection): void {
  const colour = decodeColour(report);
  if (colour) host.sendNotification(panes.colours, colour);
  // Many terminals do not report a change of theme, but the person has usually left the window to make it.
  else if (report === FOCUS_IN || isThemeChange(report)) terminal.write(colourQuery());
}

/** The UI thread speaks to the host through our connection, so that what it sends keeps its order with the keys. */
function relay(ui: Connection, host: Connection, summarize: () => void): void {
  const notifications = [panes.input, panes.pointer, panes.view, panes.arrange];
  const requests = [contract.readOnly, contract.down, panes.watch, panes.openShell, panes.closeShell, panes.scrollback];
  for (const type of notifications as Notification<unknown>[])
    ui.onNotification(type, (params) => host.sendNotification(type, params));
  for (const type of requests as Request<unknown, unknown>[])
    ui.onRequest(type, (params) => host.sendRequest(type, params).finally(summarize));
  host.onNotification(panes.layoutChanged, (layout) => ui.sendNotification(panes.layoutChanged, layout));
}

/** Only this thread hears of signals, so it ends the commands that the other has started. Returns how. */
function followChildren(ui: Connection): () => void {
  let running: number[] = [];
  ui.onNotification(threads.children, (pids) => {
    running = pids;
  });
  const end = (): void => {
    for (const pid of running.splice(0)) {
      try {
        process.kill(pid);
      } catch {
        // It has just ended by itself.
      }
    }
  };
  onExit(end);
  return end;
}

/** A client in one of its own panes would draw itself for ever. */
function refuseNesting(root: string): void {
  if (process.env.AGENTTEAM_PROJECT !== root || !process.env[TAG_VARIABLE]) return;
  throw new UserError(`This is a pane of that team already. If it is not, unset ${TAG_VARIABLE}.`);
}
