// The entry of the client's second thread: see threads.ts.
import { parentPort, workerData } from 'node:worker_threads';
import chalk from 'chalk';
import { createStore } from 'zustand/vanilla';
import { requireServer } from '../api/client.ts';
import type { Connection } from '../api/connection.ts';
import * as contract from '../api/contract.ts';
import { saveLook } from '../api/last-look.ts';
import * as panes from '../api/panes.ts';
import { shareSshAgent, sshAgentLink } from '../api/ssh-agent.ts';
import { CONFIG_FILE } from '../support/project-root.ts';
import { oneLine, plural } from '../support/text.ts';
import { BINDINGS } from './actions/bindings.ts';
import { Keymap } from './actions/keymap.ts';
import { announce } from './announce.ts';
import { copyToClipboard } from './copy/clipboard.ts';
import type { PaneSummary } from './crop.ts';
import { withNews } from './focus.ts';
import { welcomeBack } from './inbox/absence.ts';
import { followProjects } from './inbox/projects.ts';
import { Router } from './input/router.ts';
import { TREE } from './layout.ts';
import { Pictures } from './pictures.ts';
import { reviewAlone } from './review/open.ts';
import { paneRects } from './scene.ts';
import { ServerLink } from './server-link.ts';
import * as threads from './threads.ts';
import { giveRoomToWork } from './tiling/room.ts';
import { attempt, initialState, openUnseen, type Ui, type UiState } from './ui.ts';

const MESSAGE_MS = 5000;
/** Ages are in whole minutes, so this is often enough. */
const CLOCK_MS = 15_000;

// React has been loaded by now, and the programs that we start get the person's own value.
const { env } = process;
if (workerData === undefined) delete env.NODE_ENV;
else env.NODE_ENV = workerData;
// Ink always draws in full colour. What the terminal gets of that is the compositor's business.
chalk.level = 3;
if (parentPort) {
  const rpc = threads.connectThread(parentPort);
  rpc.onRequest(threads.open, (opening) => open(rpc, opening));
}

async function open(rpc: Connection, opening: threads.Opening): Promise<{ prefix: string; mouse: boolean }> {
  const { root, readOnly, keys, size } = opening;
  const server = new ServerLink(await requireServer(root), readOnly);
  const keymap = new Keymap(BINDINGS, [{ file: CONFIG_FILE, keys: await server.open() }, ...keys]);
  if (readOnly) await rpc.sendRequest(contract.readOnly);
  // A change may overtake the answer.
  let newer: panes.SharedLayout | undefined;
  rpc.onNotification(panes.layoutChanged, (layout) => {
    newer = layout;
  });
  const layout = await rpc.sendRequest(panes.watch);
  const store = createStore<UiState>(() => initialState(server.store.getState(), newer ?? layout, size));
  if (!readOnly) shareSshAgent(root);

  const expiry = setTimeout(() => store.setState({ message: null }), MESSAGE_MS);
  setInterval(() => {
    store.setState({ now: Date.now() });
    // The login that attached after ours may have ended since.
    if (!readOnly) sshAgentLink(root);
  }, CLOCK_MS);
  const summaries = new Map<string, PaneSummary>();
  const children = new Set<number>();
  const noteLeaving = (): void => {
    if (!readOnly) saveLook(store.getState().snapshot.status);
  };
  const ui: Ui = {
    store,
    rpc,
    keymap,
    readOnly,
    prefix: keymap.prefix,
    panes: summaries,
    detach() {
      noteLeaving();
      rpc.sendNotification(threads.detach);
    },
    switchTo(project) {
      noteLeaving();
      rpc.sendNotification(threads.switchTo, project);
    },
    command: <Output>(name: string, input: unknown) => server.command(name, input) as Promise<Output>,
    type(pane, bytes) {
      rpc.sendNotification(panes.input, { pane, bytes });
      if (readOnly) ui.say('This client is read-only.', 'error');
    },
    holdKeys: (work) => router.hold(work),
    copy: (text) => copyToClipboard(text, (bytes) => rpc.sendNotification(threads.signal, bytes)),
    say(text, tone = 'plain') {
      store.setState({ message: { text: oneLine(text), tone } });
      expiry.refresh();
    },
    async suspend(work) {
      await rpc.sendRequest(threads.lend);
      openUnseen(ui, store.getState().dialog);
      await work().finally(() => rpc.sendNotification(threads.reclaim));
    },
    endWithClient(child) {
      const { pid } = child;
      if (pid === undefined) return;
      rpc.sendNotification(threads.children, [...children.add(pid)]);
      child.once('exit', () => children.delete(pid) && rpc.sendNotification(threads.children, [...children]));
    },
    stopTeam: () => attempt(ui, () => rpc.sendRequest(contract.down).then(() => undefined)),
  };
  const router = new Router(ui, (route) => rpc.sendNotification(threads.route, route));

  rpc.onNotification(threads.paneSummaries, (news) => {
    for (const [id, summary] of news) summaries.set(id, summary);
  });
  rpc.onNotification(threads.tokens, (typed) => router.take(typed));
  rpc.onNotification(threads.offered, (offer) => noteOffer(ui, offer));
  rpc.onNotification(panes.layoutChanged, (news) => store.setState((state) => withNews(state, news)));
  server.store.subscribe((news) => store.setState((state) => withNews(state, { ...news, now: Date.now() })));
  rpc.onNotification(contract.stopping, () => {
    server.close();
    store.setState({ serverTrouble: 'Stopping the team…', message: null });
  });
  const alone = opening.review !== undefined;
  rpc.onNotification(threads.resized, (first) => {
    if (!alone) showPanes(ui);
    startDrawing(ui, router);
    rpc.onNotification(threads.resized, (next) => store.setState({ size: next }));
    store.setState({ size: first });
    if (alone) return;
    void welcomeBack(ui, opening.switched);
    if (opening.switched) openUnseen(ui, null);
    attempt(ui, () => followProjects(ui).then(() => undefined));
  });
  if (opening.review !== undefined) await reviewAlone(ui, opening.review);
  return { prefix: keymap.prefix, mouse: keymap.mouse };
}

function startDrawing(ui: Ui, router: Router): void {
  const { rpc, store, keymap, readOnly } = ui;
  const pictures = new Pictures(keymap, readOnly, (picture) => rpc.sendNotification(threads.picture, picture));
  store.subscribe((state) => {
    router.reportRoute();
    pictures.update(state);
  });
}

function showPanes(ui: Ui): void {
  const { rpc, store } = ui;
  let sent = '';
  store.subscribe((state) => {
    const view = JSON.stringify(viewOf(state));
    if (view !== sent) rpc.sendNotification(panes.view, viewOf(state));
    sent = view;
  });
  giveRoomToWork(ui);
  announce(store, (bytes) => rpc.sendNotification(threads.signal, bytes));
}

function viewOf(state: UiState): panes.View {
  const sizes = paneRects(state).map(([id, { width, height }]) => [id, { cols: width, rows: height }]);
  return { sizes: Object.fromEntries(sizes), focus: state.inFront && state.focus !== TREE ? state.focus : null };
}

function noteOffer(ui: Ui, offer: string): void {
  ui.store.setState({ offer });
  const key = `${ui.prefix} ${ui.keymap.keyOf('accept-copy')}`;
  ui.say(`${key} copies the ${plural(offer.length, 'character')} that a pane offers: ${offer.slice(0, 200)}`);
}
