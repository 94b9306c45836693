import { connect } from '../../api/client.ts';
import * as contract from '../../api/contract.ts';
import type { Status } from '../../api/status.ts';
import { FEATURES } from '../../features/all.ts';
import { HOLDS } from '../../features/load.ts';
import { plan } from '../../routing/plan.ts';
import type { FilesCall, ServerCall } from '../../team/command.ts';
import { statusOf } from '../../team/status.ts';

/** From the server if one of this release answers, and otherwise what the files say. */
export async function currentStatus(call: FilesCall | ServerCall): Promise<Status> {
  if ('team' in call) return statusOf(call.team.refresh(), FEATURES);
  const client = await connect(call.project.root);
  const live = await client?.rpc.sendRequest(contract.status).finally(client.close);
  if (live?.inbox) return live;
  const input = { ...call.records(), project: call.project, roles: [], now: Date.now() };
  return statusOf({ ...input, waiting: plan(input, HOLDS).waiting }, FEATURES);
}
