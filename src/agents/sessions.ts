import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import picomatch from 'picomatch';
import { type AgentEntry, PLACEHOLDER } from '../config/schema/agents.ts';
import { startOf } from './adapters/marker.ts';
import { ifMissing } from './adapters/transcript.ts';
import type { ConversationQuery } from './profile.ts';
import { fillWords, type Values } from './template.ts';

type SessionRules = NonNullable<AgentEntry['sessions']>;

/** A system prompt comes this early. Later lines may quote another role's. */
const HEAD_LINES = 10;

/** The agent's own id for the latest session of a conversation, or null if it has saved none. */
export async function latestSession(rules: SessionRules, query: ConversationQuery): Promise<string | null> {
  const file = (await sessionFiles(rules, query)).at(-1);
  if (file === undefined) return null;
  return rules.id === undefined ? query.conversation : (new RegExp(rules.id).exec(file)?.[1] ?? null);
}

/** The files in which an agent has saved a conversation, oldest first. Each `/clear` begins another. */
export async function sessionFiles({ files = [], holding }: SessionRules, query: ConversationQuery): Promise<string[]> {
  const { env, role, conversation, privateFolder } = query;
  const values: Values = { ...env, role: role.id, conversation, private_folder: privateFolder };
  // A glob that names an unset variable is left out.
  for (const [, name = ''] of files.join().matchAll(PLACEHOLDER)) if (/^[A-Z]/.test(name)) values[name] ||= undefined;
  const [wanted] = holding === undefined ? [] : fillWords([holding], values);
  const start = await startOf(query);
  const found: { file: string; modified: number }[] = [];
  for (const glob of files) {
    for (const file of await expand(role.folder, glob.replace(/^~\//, `\${HOME}/`), values)) {
      const info = await stat(file).catch(ifMissing(null));
      if (!info?.isFile() || info.mtimeMs < start) continue;
      if (wanted === undefined || (await headHolds(file, wanted))) found.push({ file, modified: info.mtimeMs });
    }
  }
  return found.sort((a, b) => a.modified - b.modified).map(({ file }) => file);
}

/** Only the profile's own `*` is a wildcard. A folder that a placeholder stands for may have any name. */
async function expand(from: string, glob: string, values: Values): Promise<string[]> {
  let paths = [glob.startsWith('/') ? '/' : from];
  for (const [index, part] of glob.split('/').entries()) {
    const [name] = fillWords([part], values);
    if (name === undefined) return [];
    if (!part.includes('*')) {
      paths = paths.map((path) => (index === 0 && name.startsWith('/') ? name : join(path, name)));
      continue;
    }
    const matches = picomatch(name);
    const inside = async (path: string): Promise<string[]> =>
      (await readdir(path).catch(ifMissing([]))).flatMap((entry) => (matches(entry) ? join(path, entry) : []));
    paths = (await Promise.all(paths.map(inside))).flat();
  }
  return paths;
}

async function headHolds(file: string, text: string): Promise<boolean> {
  const input = createReadStream(file);
  try {
    let count = 0;
    for await (const line of createInterface({ input })) {
      if (line.includes(text)) return true;
      if (++count === HEAD_LINES) break;
    }
    return false;
  } finally {
    input.destroy();
  }
}
