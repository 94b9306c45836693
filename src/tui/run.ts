import chalk from 'chalk';
import { createStore } from 'zustand/vanilla';
import { type Client, connectHost, requireSameProtocol } from '../api/client.ts';
import * as contract from '../api/contract.ts';
import * as panes from '../api/panes.ts';
import { shareSshAgent, sshAgentLink } from '../api/ssh-agent.ts';
import { UserError } from '../support/errors.ts';
import { oneLine, plural } from '../support/text.ts';
import { keepHeapSmall } from '../terminal/heap.ts';
import { TAG_VARIABLE } from '../terminal/process-tag.ts';
import { BINDINGS } from './actions/bindings.ts';
import { Keymap } from './actions/keymap.ts';
import { announce } from './announce.ts';
import { withNews } from './focus.ts';
import { tokenReader } from './input/reader.ts';
import { Router } from './input/router.ts';
import { keySources } from './key-sources.ts';
import { TREE } from './layout.ts';
import { Painter } from './painter.ts';
import { Terminal } from './screen/terminal.ts';
import { ServerLink } from './server-link.ts';
import { attempt, initialState, type Ui, type UiState } from './ui.ts';

const MESSAGE_MS = 5000;
/** Ages are in whole minutes, so this is often enough. */
const CLOCK_MS = 15_000;

type Host = Omit<Client, 'server'>;

export type Ending = 'detached' | 'stopped' | 'lost';

export interface TuiOptions {
  prefix?: string;
  readOnly?: boolean;
}

/** Shows a team until the person leaves or the host ends. `client` is connected to the team's server. */
export async function runTui(client: Client, options: TuiOptions): Promise<Ending> {
  requireSameProtocol(client);
  // Ink always draws in full colour. What the terminal gets of that is the compositor's business.
  chalk.level = 3;
  keepHeapSmall();
  const server = new ServerLink(client, options.readOnly ?? false);
  let host: Host | null = null;
  try {
    const keys = await server.open();
    const { project } = server.store.getState().snapshot.status;
    refuseNesting(project);
    const keymap = new Keymap(BINDINGS, await keySources(keys, options.prefix));
    host = await connectHost(project);
    return host ? await show(host, server, keymap, options) : 'lost';
  } finally {
    host?.close();
    server.close();
  }
}

async function show(host: Host, server: ServerLink, keymap: Keymap, { readOnly = false }: TuiOptions): Promise<Ending> {
  const { rpc } = host;
  if (readOnly) await rpc.sendRequest(contract.readOnly);
  // A change may arrive in the same packet as the answer, and is then handled before it.
  let newer: panes.SharedLayout | undefined;
  rpc.onNotification(panes.layoutChanged, (layout) => {
    newer = layout;
  });
  const layout = await rpc.sendRequest(panes.watch);
  const terminal = new Terminal(keymap.mouse);
  const painter = new Painter(terminal, keymap, readOnly);
  const store = createStore<UiState>(() => initialState(server.store.getState(), newer ?? layout, terminal.size));
  const { project } = store.getState().snapshot.status;
  if (!readOnly) shareSshAgent(project);

  let ending: Ending = 'lost';
  const detach = (): void => {
    ending = 'detached';
    host.close();
  };
  const expiry = setTimeout(() => store.setState({ message: null }), MESSAGE_MS);
  const clock = setInterval(() => {
    store.setState({ now: Date.now() });
    // The login that attached after ours may have ended since.
    if (!readOnly) sshAgentLink(project);
  }, CLOCK_MS);
  const ui: Ui = {
    store,
    rpc,
    keymap,
    readOnly,
    detach,
    prefix: keymap.prefix,
    panes: painter.panes,
    command: <Output>(name: string, input: unknown) => server.command(name, input) as Promise<Output>,
    type(pane, bytes) {
      rpc.sendNotification(panes.input, { pane, bytes });
      if (readOnly) ui.say('This client is read-only.', 'error');
    },
    holdKeys: (work) => router.hold(work),
    copy: (text) => terminal.copy(text),
    say(text, tone = 'plain') {
      store.setState({ message: { text: oneLine(text), tone } });
      expiry.refresh();
    },
    suspend: (work) => terminal.lend(work).finally(() => store.setState({ size: terminal.size })),
    stopTeam: () => attempt(ui, () => rpc.sendRequest(contract.down).then(() => undefined)),
  };
  const router = new Router(ui);

  let sent = '';
  const paint = (state: UiState): void => {
    const view = { sizes: painter.paint(state), focus: state.inFront && state.focus !== TREE ? state.focus : null };
    if (JSON.stringify(view) !== sent) rpc.sendNotification(panes.view, view);
    sent = JSON.stringify(view);
  };
  rpc.onNotification(panes.frames, (frames) => {
    for (const frame of frames) {
      painter.paintFrame(frame);
      if (frame.offer) noteOffer(ui, frame.offer);
      // The other agents ring at the end of every turn, and most turns need nobody.
      if (frame.bell && frame.pane === store.getState().focus) terminal.write('\x07');
    }
  });
  rpc.onNotification(panes.layoutChanged, (news) => store.setState((state) => withNews(state, news)));
  server.store.subscribe((news) => store.setState((state) => withNews(state, { ...news, now: Date.now() })));
  rpc.onNotification(contract.stopping, () => {
    ending = 'stopped';
    server.close();
    store.setState({ serverTrouble: 'Stopping the team…', message: null });
  });

  terminal.take();
  const unsubscribe = store.subscribe(paint);
  const silence = announce(ui);
  try {
    paint(store.getState());
    process.stdout.on('resize', () => store.setState({ size: terminal.size }));
    const read = tokenReader((tokens) => router.take(tokens));
    process.stdin.on('data', read).on('end', detach).on('error', detach);
    await host.closed;
    return ending;
  } finally {
    unsubscribe();
    silence();
    clearTimeout(expiry);
    clearInterval(clock);
    terminal.giveBack();
  }
}

/** A client in one of its own panes would draw itself for ever. */
function refuseNesting(project: string): void {
  if (process.env.AGENTTEAM_PROJECT !== project || !process.env[TAG_VARIABLE]) return;
  throw new UserError(`This is a pane of that team already. If it is not, unset ${TAG_VARIABLE}.`);
}

function noteOffer(ui: Ui, offer: string): void {
  ui.store.setState({ offer });
  const key = `${ui.prefix} ${ui.keymap.keyOf('accept-copy')}`;
  ui.say(`${key} copies the ${plural(offer.length, 'character')} that a pane offers: ${offer.slice(0, 200)}`);
}
