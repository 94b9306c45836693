import type { Entry } from '../../../src/board/entry.ts';
import { initRepository } from '../../git/repository.ts';
import { playingRoles } from '../../git/team.ts';
import { type Answer, ticketBoard } from '../../support/play.ts';
import { writeFiles } from '../../support/scratch.ts';
import { makeTeam, type TeamOptions } from '../../support/team.ts';
import { until } from '../../support/wait.ts';

export const LIST = 'feature_list.json';

interface Options extends Partial<TeamOptions> {
  /** The list's text, or the ids of its items. */
  list: string | string[];
  isolation?: string;
  check?: string;
  limits?: object;
  /** The project is the folder `a` of its repository, beside a folder `b`. */
  nested?: boolean;
}

/** A repository with a backlog and a team of one, whose server has not been started. */
export function night({ list, isolation = 'shared', check, limits, config, files, roles, nested }: Options) {
  const items = typeof list === 'string' ? list : JSON.stringify(list.map((id) => ({ id, title: id, passes: false })));
  const team = makeTeam({
    roles: roles ?? { DEV01: { check } },
    config: {
      isolation,
      workflows: { feature: { steps: [{ id: 'build', role: 'DEV01' }] } },
      limits: { rounds: 1, failure_pause: '0s', ...limits },
      ...config,
    },
    files: { [LIST]: items, ...files },
    name: nested ? 'a' : undefined,
  });
  if (nested) {
    writeFiles(team.base, { '.gitignore': '/*\n!/a\n!/b\n', 'b/lib.txt': 'lib\n' });
  }
  const git = initRepository(nested ? team.base : team.root);
  const tickets = ticketBoard(team);
  const events = (type: string) => team.journal().filter((line) => line.type === type);
  return {
    ...playingRoles(team),
    git,
    ticketBoard: tickets,
    events,
    waitForEvents: (type: string, count = 1) =>
      until(
        () => events(type).length >= count,
        () => `${count} of ${type}: ${JSON.stringify(team.journal().slice(-8))}`,
      ),
    subjects: () => git('log', '--reverse', '--format=%s').split('\n').slice(1),
    dirt: () => git('status', '--porcelain', '-uall', '--', '.', ':!ai_team'),
    /** Acts as the roles until a command ends, and returns its result. `act` may leave a task unanswered. */
    async work<Result>(
      command: Promise<Result>,
      act: (item: string, task: Entry) => Promise<Answer | null> | Answer | null,
    ) {
      let ended = false;
      const result = command.finally(() => {
        ended = true;
      });
      const seen = new Set<string>();
      const fresh = () => tickets.inHand().filter(({ id, state }) => state === 'active' && !seen.has(id));
      while (!ended) {
        await until(
          () => ended || fresh().length > 0,
          () => `a task after ${tickets.describe()} ${JSON.stringify(team.journal().slice(-8))}`,
          60,
        );
        for (const task of ended ? [] : fresh()) {
          seen.add(task.id);
          const answer = await act(String(tickets.entry(task.thread).ticket.fields.item), task);
          if (answer) tickets.reply(task, answer);
        }
      }
      return result;
    },
  };
}
