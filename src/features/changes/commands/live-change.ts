import { createInterface } from 'node:readline/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { type Client, callCommand, connect, requireSameProtocol } from '../../../api/client.ts';
import * as contract from '../../../api/contract.ts';
import { ensureServer } from '../../../api/launcher.ts';
import { UserError } from '../../../support/errors.ts';
import { selfCommand } from '../../../support/install.ts';
import { inert } from '../../../support/text.ts';
import type { FilesCall, ServerCall } from '../../../team/command.ts';
import { type Change, changesIn } from '../change.ts';
import { observed } from '../observe.ts';
import { nameOf } from './changes.ts';

/** The exit code of `--wait` when only the person can get the change going again. */
const NEEDS_PERSON = 3;

const POLL_MS = 250;
/** A dialog that the agent's own hook answers is on the screen for a moment too. */
const SETTLE_MS = 1500;
/** A server that was killed is back well within this. */
const REVIVAL_MS = 15_000;

export function exitCodeOf({ state }: Change): number {
  if (state === 'waiting') return NEEDS_PERSON;
  return state === 'failed' || state === 'cancelled' ? 1 : 0;
}

/** A command's view of changes as the running team has them. It outlasts a restart of the server. */
export class LiveChange {
  readonly #call: FilesCall | ServerCall;
  #client: Client | null;

  private constructor(call: FilesCall | ServerCall, client: Client | null) {
    this.#call = call;
    this.#client = client;
  }

  /** Starts the team if it is down. */
  static async reach(call: FilesCall | ServerCall): Promise<LiveChange> {
    if ('team' in call) return new LiveChange(call, null);
    const client = await ensureServer(call.project.root, () => call.project);
    requireSameProtocol(client);
    return new LiveChange(call, client);
  }

  close(): void {
    this.#client?.close();
  }

  /** Progress goes to standard error, so that `--json` prints nothing but its result. */
  say(text: string): void {
    if (this.#client) process.stderr.write(`${inert(text)}\n`);
  }

  async get(id: string): Promise<Change> {
    const { caller } = this.#call;
    const all = this.#client
      ? ((await this.#ask((client) => callCommand(client, 'changes', { all: true }, caller))) as Change[])
      : changesIn(await observed(this.#call));
    const change = all.find((it) => it.id === id);
    if (!change) throw new UserError(`${id} is no longer in the workspace.`);
    return change;
  }

  /** Prints each turn that a change takes, until it has ended or cannot go on without the person. */
  async follow(id: string): Promise<Change> {
    let [shown, since, offered] = ['', 0, false];
    for (; ; await sleep(POLL_MS)) {
      const status = this.#client && (await this.#ask(({ rpc }) => rpc.sendRequest(contract.status)));
      const seen = status?.changes?.find((it) => it.id === id);
      const change = seen && isUnderWay(seen) ? seen : await this.get(id);
      if (!isUnderWay(change)) return change;
      const line = `${nameOf(change)} ${change.state}${change.detail && `: ${change.detail}`}`;
      if (line !== shown) {
        [shown, since, offered] = [line, Date.now(), false];
        this.say(`${new Date().toLocaleTimeString('sv')}  ${line}`);
      }
      // A question or an approval can be answered from anywhere, so those are waited for.
      if (offered || Date.now() - since < SETTLE_MS) continue;
      if (change.waitsFor === 'role' || change.waitsFor === 'check' || change.waitsFor === 'conflict') return change;
      if (change.waitsFor !== 'dialog') continue;
      if (!this.#client || !process.stdin.isTTY || !process.stdout.isTTY) return change;
      offered = true;
      await this.#offerToAttach();
    }
  }

  async #offerToAttach(): Promise<void> {
    const prompt = createInterface(process.stdin, process.stderr);
    // Readline takes Ctrl-C for itself.
    prompt.on('SIGINT', () => process.kill(process.pid, 'SIGINT'));
    const answer = await prompt
      .question('Attach to answer it? Detaching brings you back here. [Y/n] ')
      .catch(() => 'n');
    prompt.close();
    if (!/^(?:y|yes|)$/i.test(answer.trim())) return;
    const [node, script] = selfCommand;
    await execa(node, [script, 'tui'], { cwd: this.#call.cwd, stdio: 'inherit', reject: false });
  }

  async #ask<Answer>(question: (client: Client) => Promise<Answer>): Promise<Answer> {
    const deadline = Date.now() + REVIVAL_MS;
    for (let client = this.#client; ; client = await connect(this.#call.project.root)) {
      if (client) {
        this.#client = client;
        try {
          return await question(client);
        } catch (error) {
          const isGone = await Promise.race([client.closed.then(() => true), sleep(POLL_MS)]);
          if (!isGone) throw error;
        }
      }
      if (Date.now() > deadline) throw new UserError('The team has stopped. `agentteam up` takes the change up again.');
      await sleep(POLL_MS);
    }
  }
}

function isUnderWay({ state }: Change): boolean {
  return state === 'queued' || state === 'working' || state === 'waiting';
}
