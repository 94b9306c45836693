import * as z from 'zod';
import * as api from '../../api/client.ts';
import * as contract from '../../api/contract.ts';
import { requireRoot } from '../../api/current-root.ts';
import { columns } from '../../support/columns.ts';
import { formatMoment } from '../../support/time.ts';
import { defineCommand } from '../../team/command.ts';

export const status = defineCommand({
  name: 'status',
  summary: "Show each role's state, and what needs you",
  where: 'anywhere',
  readOnly: true,
  mcp: 'anyone',
  input: z.object({}),
  async run(_, { cwd }) {
    const client = await api.requireServer(requireRoot(cwd));
    return client.rpc.sendRequest(contract.status).finally(client.close);
  },
  print({ roles, attention, inbox }) {
    const table = roles.map(({ id, agent, model, host, state, resetsAt, paused, ticket }) => [
      id,
      (model ? `${agent} (${model})` : agent) + (host ? ` on ${host}` : ''),
      state + (resetsAt ? ` until ${formatMoment(resetsAt, Date.now())}` : '') + (paused ? ', paused' : ''),
      ticket ?? '',
    ]);
    // The longer text of an approval has its id, and a server of version 0.1 has no inbox.
    const approvals = new Map(attention.flatMap(({ kind, key, text }) => (kind === 'approval' ? [[key, text]] : [])));
    const texts = inbox?.map(({ key, title }) => approvals.get(key) ?? title) ?? attention.map(({ text }) => text);
    const needs = texts.map((text) => `Needs you: ${text}`);
    return [columns([['ROLE', 'AGENT', 'STATE', 'TASK'], ...table]), ...needs].join('\n');
  },
});
