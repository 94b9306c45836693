import { unescape as percentDecode } from 'node:querystring';
import { decode } from '../../support/text.ts';
import { type Hook, hookUrl } from './config.ts';
import type { News } from './news.ts';
import { type Failure, type Post, SERVICES } from './services.ts';

const TIMEOUT_MS = 10_000;
const LONGEST_ANSWER = 4096;
const LONGEST_RETRY_MS = 3_600_000;

/** Why a webhook cannot be used in this environment, if it cannot. */
export function flawOf({ url_env, secret_env }: Hook): string | null {
  const unset = [url_env, secret_env].find((name) => name && !setting(name));
  if (unset) return `${unset} is not set`;
  return url_env && !hookUrl.safeParse(setting(url_env)).success ? `${url_env} does not hold an http(s) address` : null;
}

/**
 * Posts once. Null means that it arrived. An address is a secret, and both errors and answers can repeat it,
 * so a failure is told only in codes and words of our own.
 */
export async function postNews(hook: Hook, project: string, news: News[], stop?: AbortSignal): Promise<Failure | null> {
  const service = SERVICES[hook.kind];
  const abort = new AbortController();
  const giveUp = (): void => abort.abort();
  const timer = setTimeout(giveUp, TIMEOUT_MS);
  stop?.addEventListener('abort', giveUp);
  try {
    const url = new URL(hook.url ?? setting(hook.url_env) ?? '');
    const secret = hook.secret ?? setting(hook.secret_env);
    const response = await request(service.compose({ url, secret, project, news }), abort.signal);
    if (response.ok && !service.objection) return null;
    const body = await beginningOf(response);
    return response.ok ? (service.objection?.(body) ?? null) : refusal(response, body);
  } catch (error) {
    const code = (error as { cause?: { code?: unknown } }).cause?.code;
    const cause = typeof code === 'string' ? code : 'the request could not be made';
    return { cause: abort.signal.aborted ? 'it did not answer in time' : cause, retryMs: 0 };
  } finally {
    clearTimeout(timer);
    stop?.removeEventListener('abort', giveUp);
    giveUp();
  }
}

function setting(name: string | undefined): string | undefined {
  return name && process.env[name]?.trim();
}

function request({ url, headers, body }: Post, signal: AbortSignal): Promise<Response> {
  // fetch refuses an address that has a user and a password in it.
  const login = Buffer.from(percentDecode(`${url.username}:${url.password}`)).toString('base64');
  const all = url.username || url.password ? { authorization: `Basic ${login}`, ...headers } : headers;
  const bare = `${url.origin}${url.pathname}${url.search}`;
  return fetch(bare, { method: 'POST', headers: all, body, signal, redirect: 'manual' });
}

async function beginningOf(response: Response): Promise<string> {
  let bytes = Buffer.alloc(0);
  for await (const chunk of response.body ?? []) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > LONGEST_ANSWER) break;
  }
  return decode(bytes);
}

function refusal({ status, headers, url }: Response, body: string): Failure {
  // Slack names its errors in this way, as in no_service.
  const named = /^[a-z]+(?:_[a-z]+){1,5}$/.test(body) && !url.includes(body);
  const cause = `HTTP ${status}${named ? ` ${body}` : ''}`;
  if (status !== 408 && status !== 429 && status < 500) return { cause };
  const after = headers.get('retry-after') ?? '';
  const asked = /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
  return { cause, retryMs: Math.min(asked || 0, LONGEST_RETRY_MS) };
}
