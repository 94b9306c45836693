import type { Connection } from '../api/connection.ts';
import * as contract from '../api/host.ts';
import { TYPING_GRACE_MS } from '../routing/plan-input.ts';
import { UserError } from '../support/errors.ts';
import { MissingProgram } from '../terminal/pty.ts';
import { linesOf } from '../terminal/screen.ts';
import { answerDialog, showDialog } from './dialog.ts';
import { interrupt } from './interrupt.ts';
import type { LayoutStore } from './layout-store.ts';
import type { RolePanes } from './role-panes.ts';

/** Answers one server for as long as it lives. */
export function openServerSession(rpc: Connection, roles: RolePanes, layouts: LayoutStore): void {
  const sendStates = (states: contract.PaneState[]): void => rpc.sendNotification(contract.paneStates, states);
  const sendLayout = (): void => rpc.sendNotification(contract.saveLayout, layouts.saved);

  rpc.onRequest(contract.join, ({ protocol, layout, shell }) => {
    if (protocol !== contract.HOST_PROTOCOL) {
      throw new UserError('The panes belong to another version of agentteam. `agentteam up` offers to restart them.');
    }
    layouts.setUp(layout, shell);
    roles.on('states', sendStates);
    layouts.on('save', sendLayout);
    return { now: Date.now(), panes: roles.states, layout: layouts.saved };
  });
  rpc.onRequest(contract.setRoles, (team) => roles.set(team.roles));
  rpc.onRequest(contract.showRemote, ({ host, command }) => roles.onHost(host)?.connect(command));
  rpc.onRequest(contract.vacate, ({ role, ...vacancy }) => roles.require(role).vacate(vacancy));
  rpc.onRequest(contract.start, async ({ role, ...launch }) => {
    try {
      await roles.require(role).start(launch);
      return { missing: null };
    } catch (error) {
      if (error instanceof MissingProgram) return { missing: error.message };
      throw error;
    }
  });
  rpc.onRequest(contract.submit, ({ role, tag, lastTaken, ...submit }) => {
    const pane = roles.require(role);
    const { process, submitting, taken, typedAt, mailbox } = pane.state;
    // The person's Enter may just have sent the very prompt that the server means to type again.
    const outdated = !process || process.tag !== tag || submitting || mailbox?.offered || taken?.id !== lastTaken;
    // The server waits for the person to stop typing, but hears of their keys a moment late.
    const typing = Date.now() < typedAt + TYPING_GRACE_MS;
    if (!outdated && !typing) return pane.submit(submit);
    roles.report(pane);
    return { outcome: 'refused' as const, misses: pane.misses };
  });
  rpc.onNotification(contract.submitNews, ({ role, id, news }) => roles.get(role)?.hear(id, news));
  rpc.onRequest(contract.offer, ({ role, offer, lastHeard }) => {
    const pane = roles.require(role);
    pane.mailbox.withdraw();
    if (offer && pane.busySince !== null && pane.mailbox.state.heard?.id === lastHeard) pane.mailbox.offer(offer);
    roles.report(pane);
  });
  rpc.onRequest(contract.interrupt, async ({ role }) => {
    const pane = roles.require(role);
    const interrupted = await interrupt(pane);
    roles.report(pane);
    return interrupted;
  });
  rpc.onRequest(contract.showDialog, ({ role }) => showDialog(roles.require(role)));
  rpc.onRequest(contract.answerDialog, ({ role, dialog, key }) => answerDialog(roles.require(role), dialog, key));
  rpc.onRequest(contract.setRules, ({ role, rules }) => roles.require(role).setRules(rules));
  rpc.onRequest(contract.saveScreen, ({ role }) => roles.require(role).fixture());
  rpc.onRequest(contract.look, ({ role }) => {
    const pane = roles.require(role);
    pane.look();
    roles.report(pane);
    return linesOf(pane.pane.screen).join('\n').trimEnd();
  });

  void rpc.closed.then(() => {
    roles.off('states', sendStates);
    layouts.off('save', sendLayout);
  });
}
