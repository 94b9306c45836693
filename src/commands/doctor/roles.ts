import { randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { conversationQuery, paneRulesOf, prepareProgram } from '../../agents/launch.ts';
import type { RoleState } from '../../agents/profile.ts';
import { profileFor } from '../../agents/registry.ts';
import { type Client, connect } from '../../api/client.ts';
import * as contract from '../../api/contract.ts';
import { paneEnvironment } from '../../api/environment.ts';
import { isOnDemand, type Project, type Role } from '../../config/project.ts';
import { EXTERNAL, EXTERNAL_WHY } from '../../config/schema/external.ts';
import { RolePane } from '../../host/role-pane.ts';
import { submitPrompt } from '../../host/submit-prompt.ts';
import { messageOf } from '../../support/errors.ts';
import { pause, until } from '../../support/polling.ts';
import { MissingProgram } from '../../terminal/pty.ts';
import { linesOf } from '../../terminal/screen.ts';
import { prepareLogs } from '../../tickets/workspace.ts';
import type { Finding } from './doctor.ts';

const RESULTS: Record<RoleState, Finding['result']> = {
  idle: 'ok',
  working: 'ok',
  stopped: 'ok',
  starting: 'warning',
  asking: 'warning',
  limited: 'warning',
  error: 'warning',
  unknown: 'failed',
  exited: 'failed',
  unreachable: 'failed',
};

/** The answer is not in the prompt, so that the prompt's echo cannot pass for it. */
const PROMPT = 'Use no tools, and answer only with the sum of 4000 and 321 in plain digits ';
const ANSWER = /\b4,?321\b/;

/** On a busy machine, a screen that cannot be read may only be half drawn. */
const PASSING: RoleState[] = ['starting', 'working', 'unknown'];
/** An agent may show its box for a moment before a dialog, or before it exits. */
const STEADY_MS = 1000;
const START_TIMEOUT_MS = 45_000;
const ANSWER_TIMEOUT_MS = 90_000;
const ASK_AGAIN_MS = 250;
const SCREEN_LINES = 8;

/** Asks the running team, or else starts each agent on a screen of its own. A prompt never goes to a role at work. */
export async function checkRoles(project: Project, prompt: boolean): Promise<Finding[]> {
  const client = prompt ? null : await connect(project.root);
  if (client) return askTeam(client).finally(client.close);
  prepareLogs(project.workspace);
  const findings: Finding[] = [];
  // One at a time: agents that start together on a small machine are slow enough to look broken.
  for (const role of project.roles.filter(({ host }) => !host)) {
    if (isOnDemand(role)) {
      findings.push(findingFor({ ...role, state: 'stopped', why: 'it is like the first of its pool' }));
      continue;
    }
    findings.push(await tryRole(project, role, prompt));
    // It is first needed when nobody is there to install it or to answer its trust dialog.
    const agent = project.config.roles[role.id]?.fallback;
    if (!agent) continue;
    const spare = await tryRole(project, { ...role, agent, model: undefined, args: [] }, prompt);
    findings.push({ ...spare, detail: `its fallback ${spare.detail}` });
  }
  return findings;
}

/** Settings that are ours to turn into flags, for a program whose flags we do not know. */
export function checkSettings({ roles, config }: Project): Finding[] {
  return roles.flatMap(({ id, agent, model, permissions, allow }): Finding[] => {
    const given = { model, permissions: permissions !== 'inherit', allow: allow.length > 0 };
    const keys = profileFor(agent, config.agents).ignores.filter((setting) => given[setting]);
    if (keys.length === 0) return [];
    const detail = `${agent} is not told of ${keys.join(', ')}. Give it its own flags with args`;
    return [{ check: id, result: 'warning', detail }];
  });
}

/** After `up` or `init` the roles are still starting, which says nothing about them yet. */
async function askTeam({ rpc }: Client): Promise<Finding[]> {
  const deadline = Date.now() + START_TIMEOUT_MS;
  for (;;) {
    const { roles } = await rpc.sendRequest(contract.status);
    const states = new Set(roles.map(({ state }) => state));
    // Roles wait behind a colleague's start-up dialog for as long as it is open.
    if (!states.has('starting') || states.has('asking') || Date.now() > deadline) return roles.map(findingFor);
    await pause(ASK_AGAIN_MS);
  }
}

async function tryRole(project: Project, role: Role, prompt: boolean): Promise<Finding> {
  if (role.agent === EXTERNAL) return findingFor({ ...role, state: 'idle', why: EXTERNAL_WHY });
  const profile = profileFor(role.agent, project.config.agents);
  const pane = new RolePane(role.id);
  // A role's worktree is not made until the team first starts.
  const folder = existsSync(role.folder) ? role.folder : project.root;
  const query = conversationQuery(project, { ...role, folder }, randomUUID(), paneEnvironment(project));
  const privateFolder = `${query.privateFolder}.doctor-${process.pid}`;
  try {
    const { files, messageFile, ...program } = prepareProgram(project, profile, { ...query, privateFolder });
    await pane.start({ program, files, rules: paneRulesOf(profile), memo: null });
    await settle(pane, START_TIMEOUT_MS);
    const finding = prompt && pane.state.state === 'idle' ? await tryPrompt(role, pane) : findingAtRest(role, pane);
    const screen = linesOf(pane.pane.screen).flatMap((line) => line.trimEnd() || []);
    return finding.result === 'ok' ? finding : { ...finding, screen: screen.slice(-SCREEN_LINES) };
  } catch (error) {
    const advice = error instanceof MissingProgram && profile.install ? `. Install it with: ${profile.install}` : '';
    return findingFor({ ...role, state: 'exited', why: messageOf(error) + advice });
  } finally {
    await pane.close();
    rmSync(privateFolder, { recursive: true, force: true });
  }
}

async function tryPrompt(role: Role, pane: RolePane): Promise<Finding> {
  const answered = (): boolean => linesOf(pane.pane.screen).some((line) => ANSWER.test(line));
  const outcome = await submitPrompt(pane, { prompt: PROMPT, answered, wanted: () => true });
  const taken = outcome === 'verified' || outcome === 'unverified';
  if (taken) await settle(pane, ANSWER_TIMEOUT_MS);
  const finding = findingAtRest(role, pane);
  if (answered()) return { ...finding, detail: `${finding.detail}. It answered a prompt` };
  return {
    ...finding,
    result: 'failed',
    detail: `${finding.detail}. It did not ${taken ? 'answer' : 'take'} a prompt`,
  };
}

function settle(pane: RolePane, timeout: number): Promise<void> {
  const from = Date.now();
  return until(() => {
    pane.look();
    const { state, since, process } = pane.state;
    const steady = Date.now() - Math.max(from, since) >= STEADY_MS;
    return Boolean(process?.exit) || (steady && !PASSING.includes(state));
  }, timeout);
}

/** An agent that has no work and never comes to rest would never get a ticket. */
function findingAtRest(role: Role, pane: RolePane): Finding {
  const { state, why, process } = pane.state;
  const finding = findingFor({ ...role, state: process?.exit ? 'exited' : state, why });
  return state === 'working' ? { ...finding, result: 'failed' } : finding;
}

function findingFor({ id, agent, state, why }: { id: string; agent: string; state: RoleState; why: string }): Finding {
  return { check: id, result: RESULTS[state], detail: `${agent} is ${state}: ${why}`, state };
}
