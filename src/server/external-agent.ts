import type { PaneState, ShownScreen, SubmitResult } from '../api/host.ts';
import { EXTERNAL_WHY } from '../config/schema/external.ts';
import { UserError } from '../support/errors.ts';
import type { Agent } from '../team/role-runner.ts';
import { emptyPane } from './hosted-agent.ts';

/** A role's agent that runs somewhere else, as in an editor. All that we can tell is that it may come for a ticket. */
export class ExternalAgent implements Agent {
  readonly collects = true;
  readonly state: PaneState;
  /** What stands in the place of its screen. */
  readonly message: string;

  constructor(role: string) {
    this.state = emptyPane(role, 'idle', EXTERNAL_WHY);
    this.message = `${role} has no pane. Its agent collects tickets with: agentteam mcp --role ${role}`;
  }

  async look(): Promise<string> {
    return this.message;
  }

  async saveScreen(): Promise<never> {
    throw new UserError(this.message);
  }

  async showDialog(): Promise<ShownScreen> {
    return { text: this.message, dialog: null };
  }

  async answerDialog(): Promise<boolean> {
    return false;
  }

  async submit(): Promise<SubmitResult> {
    return { outcome: 'refused', misses: 0 };
  }

  sendNews(): void {
    // Nothing is ever being typed.
  }

  async offer(): Promise<void> {
    // It has no mailbox, so it is offered nothing.
  }

  async interrupt(): Promise<boolean> {
    return false;
  }
}
