import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { type Client, connect } from '../../api/client.ts';
import * as contract from '../../api/contract.ts';
import { knownRoots } from '../../api/runtime.ts';
import { oneLine } from '../../support/text.ts';
import { TAG_VARIABLE } from '../../terminal/process-tag.ts';
import { picker } from '../dialogs/picker.tsx';
import { openDialog, type Ui } from '../ui.ts';

const POLL_MS = 5000;

/** Another of the person's teams that is running. */
export interface OtherProject {
  root: string;
  name: string;
  needsYou: number;
}

/** Keeps the store's list of the other projects up to date. */
export async function followProjects(ui: Ui): Promise<void> {
  const own = ui.store.getState().snapshot.status.project;
  // From a pane of a team, that team's screen would draw itself.
  const around = process.env[TAG_VARIABLE] && process.env.AGENTTEAM_PROJECT;
  const clients = new Map<string, Client>();
  for (; ; await sleep(POLL_MS)) {
    const roots = knownRoots().filter((root) => root !== own && root !== around);
    const answers = await Promise.all(roots.map((root) => ask(root, clients).catch(() => null)));
    const projects = answers.filter((project) => project !== null);
    if (!isDeepStrictEqual(projects, ui.store.getState().projects)) ui.store.setState({ projects });
  }
}

/** Goes straight to the one project that needs the person, or else offers them all. */
export function goToProject(ui: Ui): void {
  const projects = ui.store.getState().projects.toSorted((a, b) => b.needsYou - a.needsYou);
  const [first, second] = projects;
  const choices = projects.map(({ root, name, needsYou }) => ({
    label: name,
    detail: needsYou > 0 ? `${needsYou} waiting · ${root}` : root,
    choose: () => ui.switchTo(root),
  }));
  if (!first) ui.say('No other team is running.');
  else if (first.needsYou > 0 && !second?.needsYou) ui.switchTo(first.root);
  else openDialog(ui, picker('Go to the project', choices));
}

/** Connections are kept, as making one costs more than the question. */
async function ask(root: string, clients: Map<string, Client>): Promise<OtherProject | null> {
  const client = clients.get(root) ?? (await connect(root));
  if (!client) return null;
  if (!clients.has(root)) void client.closed.then(() => clients.delete(root));
  clients.set(root, client);
  if (client.server.protocol !== contract.PROTOCOL) return null;
  // A server that is stuck must not hold up the news of the others.
  const needsYou = await Promise.race([client.rpc.sendRequest(contract.inboxSize), sleep(POLL_MS, 0)]);
  return { root, name: oneLine(basename(root)), needsYou };
}
