import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { until } from '../../support/wait.ts';

export interface Received {
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

/** Null never answers. */
type Answer = { status?: number; headers?: Record<string, string>; body?: string } | null;

/** A webhook's far end, on loopback. */
export async function receiver(answer: (post: Received, count: number) => Answer = () => ({})) {
  const posts: Received[] = [];
  const server = createServer(async (request, response) => {
    const post = { url: new URL(request.url, url), headers: request.headers, body: await text(request) };
    const reply = answer(post, posts.push(post));
    if (reply) response.writeHead(reply.status ?? 200, reply.headers).end(reply.body);
  });
  const open = (port = 0) => once(server.listen(port, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  await open();
  const { port } = server.address() as { port: number };
  const url = `http://127.0.0.1:${port}`;
  onTestFinished(close);
  const waitFor = (part: string) =>
    until(
      () => posts.find(({ body }) => body.includes(part)),
      () => `${part} among ${posts.map(({ body }) => body).join('\n')}`,
    );
  return { url, posts, waitFor, close, reopen: () => open(port) };
}
