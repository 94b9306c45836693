import { createHash } from 'node:crypto';

/** Above the ports that development servers choose, and below those that Linux and macOS give to outgoing connections. */
const FIRST_PORT = 20_000;
const PORTS = 12_000;

/** A port for one of a project's worktrees or roles. It is the same on every start, and is none of `taken`. */
export function portFor(root: string, name: string, taken: readonly number[]): number {
  let offset = createHash('sha256').update(`${root}\0${name}`).digest().readUInt32BE() % PORTS;
  while (taken.includes(FIRST_PORT + offset)) offset = (offset + 1) % PORTS;
  return FIRST_PORT + offset;
}

/** The variables that give a port. `PORT` is what most servers obey, so it is ours only where the person has set none. */
export function portVariables(port: number, { asPort }: { asPort: boolean }): Record<string, string> {
  return { AGENTTEAM_PORT: String(port), ...(asPort && !process.env.PORT && { PORT: String(port) }) };
}
