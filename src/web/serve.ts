import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { serve } from '@hono/node-server';
import type { Project } from '../config/project.ts';
import { hasCode, messageOf, UserError } from '../support/errors.ts';
import { buildApp } from './app.ts';
import { Feed } from './feed.ts';

const LOOPBACK = '127.0.0.1';

interface Served {
  url: string;
  port: number;
  /** One for each name that is allowed, if its proxy speaks HTTPS on the usual port. */
  otherUrls: string[];
}

/** Serves the page for as long as this process lives. The token is new each time, and is kept nowhere. */
export async function servePage(project: Project, wanted: number, names: string[]): Promise<Served> {
  const token = randomBytes(24).toString('hex');
  const feed = new Feed(project);
  const server = serve({ fetch: buildApp(feed, token, names).fetch, hostname: LOOPBACK, port: wanted });
  await once(server, 'listening').catch((error) => {
    const cause = hasCode(error, 'EADDRINUSE') ? 'it is in use' : messageOf(error);
    throw new UserError(`Port ${wanted} cannot be used: ${cause}. Name another with --port, or 0 for a free one.`);
  });
  await feed.follow();
  const { port } = server.address() as AddressInfo;
  return {
    url: `http://${LOOPBACK}:${port}/?token=${token}`,
    port,
    otherUrls: names.map((name) => `https://${name}/?token=${token}`),
  };
}
