import chalk from 'chalk';
import { createStore } from 'zustand/vanilla';
import { type Client, callCommand, requireSameProtocol } from '../api/client.ts';
import * as contract from '../api/contract.ts';
import * as panes from '../api/panes.ts';
import type { Snapshot } from '../api/snapshot.ts';
import { mergeSnapshot } from '../api/snapshot-changes.ts';
import { shareSshAgent, sshAgentLink } from '../api/ssh-agent.ts';
import { UserError } from '../support/errors.ts';
import { oneLine, plural } from '../support/text.ts';
import { keepHeapSmall } from '../terminal/heap.ts';
import { TAG_VARIABLE } from '../terminal/process-tag.ts';
import { ADMIN } from '../tickets/address.ts';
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
import { attempt, initialState, type Ui, type UiState } from './ui.ts';

const MESSAGE_MS = 5000;
/** Ages are in whole minutes, so this is often enough. */
const CLOCK_MS = 15_000;

export type Ending = 'detached' | 'stopped' | 'lost';

export interface TuiOptions {
  prefix?: string;
  readOnly?: boolean;
}

/** Shows a team until the person leaves or the server does. */
export async function runTui(client: Client, options: TuiOptions): Promise<Ending> {
  requireSameProtocol(client);
  // Ink always draws in full colour. What the terminal gets of that is the compositor's business.
  chalk.level = 3;
  keepHeapSmall();
  try {
    return await show(client, options);
  } finally {
    client.close();
  }
}

async function show(client: Client, { prefix, readOnly = false }: TuiOptions): Promise<Ending> {
  const { rpc } = client;
  if (readOnly) await rpc.sendRequest(contract.readOnly);
  // A change may arrive in the same breath as the first answers.
  const early: { snapshots: Snapshot[]; desk?: panes.SharedLayout } = { snapshots: [] };
  rpc.onNotification(contract.snapshot, (snapshot) => void early.snapshots.push(snapshot));
  rpc.onNotification(panes.layoutChanged, (desk) => void Object.assign(early, { desk }));
  const [attached, desk] = await Promise.all([rpc.sendRequest(contract.attach), rpc.sendRequest(panes.watch)]);
  refuseNesting(attached.snapshot.status.project);
  const keymap = new Keymap(BINDINGS, await keySources(attached.keys, prefix));
  const terminal = new Terminal(keymap.mouse);
  const painter = new Painter(terminal, keymap, readOnly);
  const first = early.snapshots.reduce(mergeSnapshot, attached.snapshot);
  const store = createStore<UiState>(() => initialState(first, early.desk ?? desk, terminal.size));
  const { project } = first.status;
  if (!readOnly) shareSshAgent(project);

  let ending: Ending = 'lost';
  const detach = (): void => {
    ending = 'detached';
    client.close();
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
    command: <Output>(name: string, input: unknown) => callCommand(client, name, input, ADMIN) as Promise<Output>,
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
  rpc.onNotification(contract.snapshot, (changes) =>
    store.setState((state) => withNews(state, { snapshot: mergeSnapshot(state.snapshot, changes), now: Date.now() })),
  );
  rpc.onNotification(contract.stopping, () => {
    ending = 'stopped';
    ui.say('Stopping the team…');
  });

  terminal.take();
  const unsubscribe = store.subscribe(paint);
  const silence = announce(ui);
  try {
    paint(store.getState());
    process.stdout.on('resize', () => store.setState({ size: terminal.size }));
    const read = tokenReader((tokens) => router.take(tokens));
    process.stdin.on('data', read).on('end', detach).on('error', detach);
    await client.closed;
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
