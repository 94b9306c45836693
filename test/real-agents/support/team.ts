import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { onTestFinished } from 'vitest';
import { conversationQuery } from '../../../src/agents/launch.ts';
import { profileFor } from '../../../src/agents/registry.ts';
import { connectHost } from '../../../src/api/client.ts';
import * as panes from '../../../src/api/panes.ts';
import { requireRole } from '../../../src/config/project.ts';
import { loadProject } from '../../../src/features/load.ts';
import { changedRows } from '../../../src/terminal/cells.ts';
import { makeTeam, type TeamOptions } from '../../support/team.ts';
import { until } from '../../support/wait.ts';
import { type Habits, prepareClis } from './clis.ts';
import { standInModel } from './model.ts';

type Decide = Parameters<typeof standInModel>[0];
type Options = TeamOptions & { trusted?: boolean; habits?: Habits };

/** A git project whose roles are real CLIs and whose model is a stand-in. Its server has not been started. */
export async function realTeam({ trusted = true, habits, ...options }: Options, decide: Decide) {
  const team = makeTeam(options);
  execaSync('git', ['init', '-q', team.root], { env: team.env, extendEnv: false });
  const model = await standInModel(decide);
  prepareClis(team, model.url, trusted ? [team.root] : [], habits);
  const evidence = [
    () =>
      team
        .journal()
        .filter(({ type }) => type !== 'worked')
        .slice(-12)
        .map((line) => JSON.stringify(line))
        .join('\n'),
  ];
  const describe = () =>
    evidence
      .splice(0)
      .map((piece) => piece())
      .join('\n\n');
  // This runs before the project is removed, which a hook for failures would not.
  onTestFinished(({ task }) => {
    if (task.result?.state === 'fail') console.log(describe());
  });

  return {
    ...team,
    model,
    /** The end of the journal, and what each watched pane shows. It is told once. */
    describe,
    /** Sits a person down at one role's pane, at this size. */
    async watch(id: string, size = { cols: 100, rows: 30 }) {
      process.env.AGENTTEAM_RUNTIME_DIR = team.env.AGENTTEAM_RUNTIME_DIR;
      const { rpc, close } = await connectHost(team.root);
      onTestFinished(close);
      let shown = [];
      const text = () => shown.map((row) => row.map(([run]) => run).join('')).join('\n');
      evidence.push(() => `${id} showed:\n${text()}`);
      rpc.onNotification(panes.frames, (frames) => {
        for (const { height, rows } of frames) shown = changedRows(shown, rows, height);
      });
      await rpc.sendRequest(panes.watch);
      await rpc.sendNotification(panes.view, { sizes: { [id]: size }, focus: null });
      return {
        text,
        type: (bytes: string) => rpc.sendNotification(panes.input, { pane: id, bytes }),
        waitFor: (wanted: RegExp) =>
          until(
            () => wanted.test(text()),
            () => `${wanted} in ${id}`,
          ),
      };
    },
    /** Waits for the reply that a role writes to a task. */
    waitForReply: (task: { id: string }) =>
      until(
        () => existsSync(join(team.root, `ai_team/tasks/${task.id.replace(/(\w+)-to-(\w+)$/, '$2-to-$1')}.md`)),
        () => `a reply to ${task.id}: ${JSON.stringify({ ...model.turns.at(-1), context: undefined })}`,
      ),
    /** What a role's profile reads from its agent's records of its latest conversation. */
    usage(id: string) {
      const project = loadProject(team.root);
      const role = requireRole(project, id);
      const { conversation, folder } = team.journal().findLast((it) => it.type === 'launched' && it.role === id);
      const query = conversationQuery(project, { ...role, folder }, conversation, team.env);
      return profileFor(role.agent, project.config.agents).usage(query);
    },
  };
}
