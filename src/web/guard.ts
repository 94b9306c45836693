import { createHash, timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';

const LOOPBACK_NAMES = ['127.0.0.1', 'localhost', '[::1]'];

/** Lets in only requests to a loopback name or to one of `names`, and only from this very page. */
export function requireOwnHost(names: string[]): MiddlewareHandler {
  // Any port will do, since a tunnel's near end may have another.
  const nameIn = (host: string): string => host.replace(/:\d+$/, '').toLowerCase();
  return async ({ req, text }, next) => {
    const { host = '', origin } = req.header();
    // A proxy may end HTTPS, and may put its own target in Host.
    const isProxied = names.includes(nameIn(/^https?:\/\/(.+)/.exec(origin ?? '')?.[1] ?? ''));
    const isOwnPage = origin === undefined || origin === `http://${host}` || isProxied;
    if (isOwnPage && [...LOOPBACK_NAMES, ...names].includes(nameIn(host))) return next();
    return text('This page answers only to itself, at localhost or at a name given with --allow-host.\n', 403);
  };
}

/** There is no cookie: a browser would send that to every other port on the machine. */
export function requireToken(token: string): MiddlewareHandler {
  const hash = (text: string): Buffer => createHash('sha256').update(text).digest();
  return async ({ req, text }, next) => {
    const given = req.header('authorization')?.replace(/^Bearer /, '') ?? req.query('token') ?? '';
    if (timingSafeEqual(hash(given), hash(token))) return next();
    return text('Open the address that agentteam web printed, with its token. That is new at each start.\n', 401, {
      'www-authenticate': 'Bearer',
    });
  };
}
