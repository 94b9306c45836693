import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { html } from 'hono/html';
import { packageRoot } from '../support/install.ts';
import type { Html } from './views/parts.ts';

// `src` is in every install.
const STATIC = join(packageRoot, 'src/web/static');

/** The page's scripts and style, by name. They are read once, so that an upgrade cannot mix two versions. */
export const STATIC_FILES = new Map(
  readdirSync(STATIC).map((name) => [name, readFileSync(join(STATIC, name), 'utf8')]),
);

/** Even markup that got past the escaping could run nothing of its own, and load nothing from elsewhere. */
export const CONTENT_POLICY = {
  defaultSrc: ["'none'"],
  scriptSrc: ["'self'"],
  styleSrc: ["'self'"],
  connectSrc: ["'self'"],
  imgSrc: ['data:'],
  baseUri: ["'none'"],
  formAction: ["'none'"],
  frameAncestors: ["'none'"],
};

export function documentOf(page: Html): Html {
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>agentteam</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="static/page.css">
<p id="lost" class="banner" role="alert" hidden></p>
<p id="no-script" class="banner">This page's script has not started, so it does not update and its buttons do nothing.
  If you came through a proxy, give its name to agentteam web with --allow-host.</p>
${page}
<details id="unsent" class="card" hidden><summary></summary><div></div></details>
<dialog id="confirm" class="card"><p></p>
  <div class="line"><span class="actions arriving"><button value="">No</button><button value="yes" class="primary">Yes</button></span></div>
</dialog>
<output id="toast" hidden></output>
<script type="module" src="static/page.js"></script>
</html>`;
}
