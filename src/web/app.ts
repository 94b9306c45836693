import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { messageOf, UsageError, UserError } from '../support/errors.ts';
import { inert } from '../support/text.ts';
import { ACTIONS } from './actions.ts';
import { CONTENT_POLICY, documentOf, STATIC_FILES } from './document.ts';
import type { Feed } from './feed.ts';
import { requireOwnHost, requireToken } from './guard.ts';
import { pageView } from './views/page.ts';

const LONGEST_ACTION = 64 * 1024;
/** A page that hears nothing for much longer than this knows that it is stale. */
const PULSE_MS = 1500;
/** A tap is refused if its page last heard from us longer ago than this. */
const OLDEST_TAP_MS = 10_000;

export function buildApp(feed: Feed, token: string, names: string[]): Hono {
  const app = new Hono();
  app.use(secureHeaders({ contentSecurityPolicy: CONTENT_POLICY, strictTransportSecurity: false }));
  app.use(requireOwnHost(names));
  app.use(async (context, next) => {
    await next();
    context.header('cache-control', 'no-store');
  });
  app.onError((error, { text }) =>
    text(inert(messageOf(error)), error instanceof UsageError ? 400 : error instanceof UserError ? 409 : 500),
  );
  // These are the package's own files, and a browser sends no token when one script imports another.
  for (const [name, text] of STATIC_FILES) {
    const type = `text/${name.endsWith('.css') ? 'css' : 'javascript'}; charset=utf-8`;
    app.get(`/static/${name}`, ({ body }) => body(text, 200, { 'content-type': type }));
  }
  app.use(requireToken(token));

  app.get('/', async ({ html }) => html(documentOf(await pageView(feed.look(), {}))));
  app.get('/view', async ({ html, req }) => html(await pageView(feed.look(), req.query())));
  app.get('/changes', async ({ json, req }) => {
    if (req.query('after') === String(feed.version)) await feed.nextChange(PULSE_MS);
    return json({ version: feed.version, now: Date.now(), trouble: feed.trouble });
  });

  const limit = bodyLimit({ maxSize: LONGEST_ACTION, onError: ({ text }) => text('That is over 64 kB.', 413) });
  for (const [name, action] of Object.entries(ACTIONS)) {
    app.post(`/do/${name}`, limit, async ({ req, text }) => {
      const given = await req.json().catch(() => {
        throw new UsageError('The request is not JSON.');
      });
      // The time is ours, from `/changes`, so the phone's clock does not matter.
      const heardAt = Number(req.header('x-heard-at') ?? Date.now());
      await feed.ping();
      if (!(Date.now() - heardAt <= OLDEST_TAP_MS))
        throw new UserError('That tap was held up on its way, so nothing was done. Look again, and repeat it.');
      return text(inert(await action(given, feed).finally(() => feed.forget())));
    });
  }
  return app;
}
