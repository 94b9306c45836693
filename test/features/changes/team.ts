import { initRepository } from '../../git/repository.ts';
import { playingRoles } from '../../git/team.ts';
import { ticketBoard } from '../../support/play.ts';
import { makeTeam, type TeamOptions } from '../../support/team.ts';
import { until } from '../../support/wait.ts';

/** A team in a repository, not yet started, whose builders the test plays. */
export function makeBuilders(options: TeamOptions) {
  const team = playingRoles(makeTeam(options));
  const git = initRepository(team.root);
  const files = ticketBoard(team);
  const change = async ({ id }: { id: string }) =>
    ((await team.command('changes', { all: true }).catch(() => null)) ?? []).find((it) => it.id === id);
  const becomes = async (which: { id: string }, state: string, also = (_change) => true) => {
    let seen: { state: string } | undefined;
    const probe = async () => {
      seen = await change(which);
      return seen?.state === state && also(seen) && seen;
    };
    return until(probe, () => `${state}: ${JSON.stringify([seen, ...team.journal().slice(-8)], null, 1)}`, 60);
  };
  /** Waits until a role has a task with this in its title, which has not been called off. */
  const given = (title: string) =>
    until(
      () => files.inHand().find(({ ticket, state }) => state === 'active' && ticket.title.includes(title)),
      () => `"${title}" among ${files.describe()} ${JSON.stringify(team.journal().slice(-8), null, 1)}`,
      50,
    );
  /** Does the next task with this in its title. */
  const build = async (title: string, edits: Record<string, string>, body = '# Report') => {
    const task = await given(title);
    team.edit(task.holder, edits);
    files.reply(task, { verdict: 'pass', body });
    return task;
  };
  const ask = (text: string, more: object = {}) => team.command('do', { text, ...more });
  return {
    ...team,
    git,
    change,
    becomes,
    given,
    build,
    ask,
    reply: files.reply,
    /** Asks the running team for a change, builds it, and waits until it is ready. */
    async ready(text: string, edits: Record<string, string>, more: object = {}) {
      const started = await ask(text, more);
      await build(text, edits);
      return becomes(started, 'ready');
    },
    filesOn: (branch: string, base = 'main') => git('diff', '--name-only', `${base}...${branch}`).split('\n'),
  };
}

export async function startBuilders(options: TeamOptions) {
  const team = makeBuilders(options);
  await team.json('up');
  return team;
}
