import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { ConversationQuery, Launch, LaunchRequest } from '../profile.ts';
import { ifMissing, type Transcript, type TranscriptReader } from './transcript.ts';

// Some agents name their own sessions, and start another on /clear. They all copy a role's instructions into their
// records, so a marker there tells which sessions are this role's.

const MARKER = /\(agentteam conversation ([\w-]+)\)/;

export function markedInstructions({ instructions, conversation }: LaunchRequest): string {
  return `${instructions}\n(agentteam conversation ${conversation})\n`;
}

/** An empty file whose time says when the conversation began, so a resumed one leaves it alone. */
export function startMarker(request: LaunchRequest): Launch['files'] {
  return request.resume ? {} : { [startFile(request)]: '' };
}

export function markerIn(text: string): string | null {
  return MARKER.exec(text)?.[1] ?? null;
}

/** Those of the files that carry this conversation's marker, oldest first. Files older than it are not opened. */
export async function markedTranscripts<Line>(
  query: ConversationQuery,
  reader: TranscriptReader<Line>,
  files: string[],
): Promise<Transcript[]> {
  const recent = await reader.read(files, await startOf(query));
  return recent.filter(({ conversation }) => conversation === query.conversation);
}

/** When a conversation began. If it has not, a time that no file can be newer than. */
export async function startOf(query: ConversationQuery): Promise<number> {
  return (await stat(startFile(query)).catch(ifMissing(null)))?.mtimeMs ?? Number.POSITIVE_INFINITY;
}

function startFile({ privateFolder, conversation }: ConversationQuery): string {
  return join(privateFolder, `${conversation}.started`);
}
