import { createHmac } from 'node:crypto';
import type { Hook } from './config.ts';
import { type News, tame } from './news.ts';

/** Under Slack's 4,000 characters and ntfy's 4,096 bytes, past which a message is split or becomes a file. */
const MOST_BYTES = 3900;
const LONGEST_NAME = 60;

export interface Post {
  url: URL;
  headers: Record<string, string>;
  body: string;
}

/** Why a post did not arrive. With `retryMs` it is worth another try, after at least so long. */
export interface Failure {
  cause: string;
  retryMs?: number;
}

interface Message {
  url: URL;
  secret: string | undefined;
  project: string;
  news: News[];
}

/** All that we know about one kind of receiver. */
export interface Service {
  /** The least time between two posts. */
  gapMs: number;
  /** How much of this news fits into one post. */
  fit(news: News[]): News[];
  compose(message: Message): Post;
  /** A failure that a 2xx answer reports in its body. */
  objection?(body: string): Failure | null;
}

const JSON_TYPE = { 'content-type': 'application/json; charset=utf-8' };

const slack: Service = {
  gapMs: 1000,
  fit: (news) => fitting(news, escapeForSlack),
  compose({ url, project, news }) {
    const text = escapeForSlack(`${heading(project)}\n${lines(news)}`);
    const plain = { mrkdwn: false, unfurl_links: false, unfurl_media: false };
    return { url, headers: JSON_TYPE, body: JSON.stringify({ text, ...plain }) };
  },
};

/** More than twenty messages in a minute shut a robot out for ten. */
const DINGTALK_BAN = { cause: 'it was sent too much', retryMs: 600_000 };
const DINGTALK_FAILURES: Record<number, Failure> = {
  [-1]: { cause: 'it is busy', retryMs: 0 },
  130101: DINGTALK_BAN,
  410100: DINGTALK_BAN,
  310000: { cause: "check the secret, this machine's clock, and the robot's keywords and addresses" },
  400101: { cause: 'it does not know the access token' },
};

const dingtalk: Service = {
  gapMs: 3100,
  fit: (news) => fitting(news),
  compose({ url, secret, project, news }) {
    const signed = new URL(url);
    if (secret) {
      const timestamp = String(Date.now());
      signed.searchParams.set('timestamp', timestamp);
      signed.searchParams.set('sign', createHmac('sha256', secret).update(`${timestamp}\n${secret}`).digest('base64'));
    }
    const text = { content: `${heading(project)}\n${lines(news)}` };
    return { url: signed, headers: JSON_TYPE, body: JSON.stringify({ msgtype: 'text', text, at: { isAtAll: false } }) };
  },
  objection(body) {
    const code = errcodeIn(body);
    if (code === 0) return null;
    if (Number.isNaN(code)) return { cause: 'the answer was not that of a DingTalk robot' };
    const known = DINGTALK_FAILURES[code];
    return { ...known, cause: `errcode ${code}${known ? `: ${known.cause}` : ''}` };
  },
};

const ntfy: Service = {
  gapMs: 5000,
  fit: (news) => fitting(news),
  compose: ({ url, secret, project, news }) => ({
    url,
    headers: {
      'content-type': 'text/plain; charset=utf-8',
      title: headerText(heading(project)),
      priority: news.every(({ event }) => event === 'finished') ? 'default' : 'high',
      ...bearer(secret),
    },
    body: lines(news),
  }),
};

const json: Service = {
  gapMs: 100,
  fit: (news) => news.slice(0, 1),
  compose: ({ url, secret, project, news: [only] }) => ({
    url,
    headers: { ...JSON_TYPE, ...bearer(secret) },
    body: JSON.stringify({ project: tame(project, LONGEST_NAME), ...only }),
  }),
};

export const SERVICES: Record<Hook['kind'], Service> = { slack, dingtalk, ntfy, json };

function heading(project: string): string {
  return `agentteam: ${tame(project, LONGEST_NAME)}`;
}

function lines(news: News[]): string {
  return news.map(({ text }) => text).join('\n');
}

function fitting(news: News[], encode: (text: string) => string = String): News[] {
  // The rest is for the heading, at its longest.
  let room = MOST_BYTES - 6 * LONGEST_NAME;
  return news.filter(({ text }, index) => {
    room -= Buffer.byteLength(encode(text)) + 1;
    return room >= 0 || index === 0;
  });
}

function escapeForSlack(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function errcodeIn(body: string): number {
  try {
    return Number(JSON.parse(body).errcode);
  } catch {
    return Number.NaN;
  }
}

/** A header holds only ASCII. ntfy reads anything else in the encoding of RFC 2047. */
function headerText(text: string): string {
  return /^[ -~]*$/.test(text) ? text : `=?UTF-8?B?${Buffer.from(text).toString('base64')}?=`;
}

function bearer(secret: string | undefined): Record<string, string> {
  return secret ? { authorization: `Bearer ${secret}` } : {};
}
