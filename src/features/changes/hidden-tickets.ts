import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Board } from '../../board/entry.ts';
import { changeOf } from '../../board/system.ts';
import type { Repository } from '../../git/repository.ts';
import type { Duty } from '../../team/live-team.ts';
import { isFromDo } from './change-branch.ts';
import { repositoryOf } from './project.ts';

// `do` leaves `git status` as it was, though its tickets go into a workspace that the person may well commit. So git
// is told to overlook those tickets, by number, in the one list of ignored files that is no part of the checkout.

/** Each of `numbers` is a ticket's date and number, which its replies share. */
export function hideTickets({ commonDir, excluded }: Repository, numbers: string[]): void {
  const file = join(commonDir, 'info', 'exclude');
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  const present = new Set(text.split(/\r?\n/));
  // A ticket is written under a temporary name first, and a crash can leave that behind.
  const names = ['.*.tmp', ...numbers.map((number) => `*-${escaped(number)}-*.md`)];
  const patterns = excluded
    .flatMap((folder) => names.map((name) => `/${escaped(folder)}/**/${name}`))
    .filter((pattern) => !present.has(pattern));
  if (patterns.length === 0) return;
  const heading = '# The tickets of `agentteam do`';
  const lines = present.has(heading) ? patterns : [heading, ...patterns];
  mkdirSync(join(commonDir, 'info'), { recursive: true });
  appendFileSync(file, `${text === '' || text.endsWith('\n') ? '' : '\n'}${lines.join('\n')}\n`);
}

export function hideTicketsOfDo(): Duty {
  const hidden = new Set<string>();
  let last: Board | null = null;
  return (team, { project, board }) => {
    if (last === board) return;
    const numbers = new Set<string>();
    for (const entry of board.values()) {
      const request = entry.ticket.archived ? null : changeOf(entry);
      if (request && isFromDo(request)) numbers.add(`${entry.ticket.date}-${entry.ticket.seq}`);
    }
    const fresh = [...numbers].filter((number) => !hidden.has(number));
    if (fresh.length === 0) last = board;
    else
      team.inBackground('hide tickets from git', async () => {
        hideTickets(await repositoryOf(project), fresh);
        for (const number of fresh) hidden.add(number);
      });
  };
}

function escaped(text: string): string {
  return text.replace(/[\\*?[\]]/g, '\\$&');
}
