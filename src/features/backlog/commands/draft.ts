import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeFileSync } from 'atomically';
import * as z from 'zod';
import { ensureServer } from '../../../api/launcher.ts';
import type { Records } from '../../../board/records.ts';
import { claimOf } from '../../../board/rulings.ts';
import { type Project, roleIds } from '../../../config/project.ts';
import { UsageError, UserError } from '../../../support/errors.ts';
import { SHIPPED_ROLES } from '../../../support/install.ts';
import { inert, plural } from '../../../support/text.ts';
import { defineCommand, type FilesCall } from '../../../team/command.ts';
import { bodyOption } from '../../../team/command-arguments.ts';
import { quote } from '../../../team/notes.ts';
import { ADMIN } from '../../../tickets/address.ts';
import { titled } from '../../../tickets/content.ts';
import { writeTicket } from '../../../tickets/write.ts';
import { BacklogHistory } from '../history.ts';
import { LIST_FILE, readList } from '../list/file.ts';
import { excerpt } from '../verdict.ts';

const input = z.object({
  description: z
    .string()
    .optional()
    .describe('what is to be built. Without it or a body, the draft that the lead has already written is taken'),
  body: bodyOption,
  replace: z.boolean().default(false).describe('replace a feature_list.json that has items of yours'),
  json: z.boolean().optional(),
});

type DraftInput = z.output<typeof input>;

export const draft = defineCommand({
  name: 'draft',
  summary: 'Have the lead write feature_list.json from a description',
  where: 'files',
  shellOnly: true,
  personOnly: true,
  input,
  positional: ['description'],
  run: draftList,
  print: ({ file, items }) =>
    [
      ...items.map(({ id, title }) => `${id}  ${title}`),
      '',
      `Wrote ${plural(items.length, 'item')} to ${file}. Read and edit it, then start with \`agentteam run\`.`,
    ].join('\n'),
});

import * as contract from '../../../api/contract.ts';

const STARTER = join(SHIPPED_ROLES, 'autopilot', 'project', LIST_FILE);
const POLL_MS = 500;
const LATER = '`agentteam draft` takes the list once it is written.';

/** The lead writes in the workspace, where every role may. Only a draft that can be read becomes the list. */
async function draftList(
  { description, body, replace }: DraftInput,
  { project, records }: FilesCall,
): Promise<{ file: string; items: { id: string; title: string }[] }> {
  const target = join(project.root, LIST_FILE);
  const path = join(project.workspace.root, 'team_workspace', LIST_FILE);
  const wish = [description, body].filter((part) => part?.trim()).join('\n\n');
  const requireRoom = (): void => {
    if (records().history.of(BacklogHistory).attempts.length > 0)
      throw new UserError('An item is in hand. Let `agentteam run` finish it first.');
    if (!replace && existsSync(target) && !readFileSync(target).equals(readFileSync(STARTER)))
      throw new UserError(`There is a ${LIST_FILE} already. Add --replace to write over it.`);
  };
  requireRoom();
  if (wish) await askLead(project, records, wish, path);
  if (!existsSync(path)) {
    if (wish) throw new UserError(`The lead replied, but wrote no ${relative(project.root, path)}. ${LATER}`);
    throw new UsageError('Say what is to be built: agentteam draft "A shop that sells tea"');
  }
  const { text, items } = readList(path, relative(project.root, path));
  const marked = items.find(({ done }) => done);
  if (marked)
    throw new UserError(`${relative(project.root, path)} has ${marked.id} as done already. Correct it. ${LATER}`);
  requireRoom();
  writeFileSync(target, text);
  rmSync(path);
  return { file: LIST_FILE, items: items.map(({ id, title }) => ({ id, title })) };
}

async function askLead(project: Project, records: () => Records, wish: string, path: string): Promise<void> {
  const [lead = ''] = roleIds(project);
  const text = [
    `Write a backlog for what is described below, to \`${relative(project.root, path)}\`. Change no other file, and build nothing.`,
    'It is a JSON array of items with `id`, `title`, `description`, `steps` (how a user sees that it works), `priority` (1 goes first), `depends_on` (ids) and `"passes": false`. Read the project first, and leave out what it has. Make each item small enough for one sitting, and usable when it is done. Put the foundations first.',
    `Check it with \`agentteam backlog ${relative(project.root, path)}\` before you reply.`,
    `## Description\n\n${quote(wish)}`,
  ];
  const client = await ensureServer(project.root, () => project);
  try {
    mkdirSync(dirname(path), { recursive: true });
    const body = titled('Draft the backlog', text.join('\n\n'));
    const { id } = writeTicket(project.workspace, { from: ADMIN, to: lead, fields: { type: 'task' }, body });
    const told = new Set<string>();
    const say = (line: string): void => {
      if (!told.has(line)) process.stderr.write(`${inert(line)}\n`);
      told.add(line);
    };
    say(`${lead} is drafting the list. \`agentteam tui\` shows it at work.`);
    for (;;) {
      const task = records().board.get(id);
      if (task?.state === 'done') return;
      if (task?.state !== 'open' && task?.state !== 'active') {
        const said = task && claimOf(task) !== task ? `${lead} says: ${excerpt(claimOf(task))}\n` : '';
        throw new UserError(`${said}${id} is ${task?.state ?? 'gone'}. ${LATER}`);
      }
      const status = await client.rpc.sendRequest(contract.status).catch(() => null);
      if (!status) throw new UserError(`The server has stopped. ${LATER}`);
      for (const { role, text: need } of status.attention) if (role === lead) say(`Needs you: ${need}`);
      await sleep(POLL_MS);
    }
  } finally {
    client.close();
  }
}
