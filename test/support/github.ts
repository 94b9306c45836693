import { once } from 'node:events';
import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { gitIn } from '../git/repository.ts';
import { REPOSITORY } from './sandbox.ts';
import { writeFiles } from './scratch.ts';

/** gh speaks plain HTTP to this one host. */
const HOST = 'github.localhost';
const PAGE_SIZE = 2;
const GH = join(REPOSITORY, 'test/system/tools/gh/bin/gh');

export const comment = (login: string, body: string, more = {}) => ({
  id: `C_${Buffer.from(body).toString('base64url')}`,
  author: { login },
  body,
  ...more,
});

/**
 * Gives a project a GitHub: a bare repository that git reaches as if over SSH, and an API on loopback for the real gh.
 * It is gh's proxy for every host, so no request can go anywhere else. Call it before the team starts.
 */
export async function withGitHub(team: { base: string; root: string; bin: string; env: Record<string, string> }) {
  if (!existsSync(GH)) throw new Error('gh is not installed for the tests. test/system/tools/install-gh.sh does that.');
  const git = gitIn(team.root);
  const ssh = join(team.base, 'ssh.sh');
  writeFiles(team.base, { 'ssh.sh': `#!/bin/sh\ncd ${team.base}/github && exec sh -c "$2"\n` });
  chmodSync(ssh, 0o755);
  git('config', 'core.sshCommand', ssh);
  git('config', 'ssh.variant', 'simple');
  const addRemote = (name: string, owner: string) => {
    const folder = join(team.base, 'github', owner, 'shop.git');
    mkdirSync(folder, { recursive: true });
    gitIn(folder)('init', '-q', '--bare', '-b', 'main', '--template=');
    git('remote', 'add', name, `git@${HOST}:${owner}/shop.git`);
    git('push', '-q', name, 'main');
    return { folder, git: gitIn(folder) };
  };
  const remote = addRemote('origin', 'acme');
  git('branch', '-q', '--set-upstream-to=origin/main');

  const [pulls, issues, logs] = [[], [], {}];
  const settings = { refuses: '' };
  const url = `http://${HOST}/acme/shop`;
  const page = (nodes: object[], cursor = 0) => {
    const end = Number(cursor) + PAGE_SIZE;
    return {
      nodes: nodes.slice(Number(cursor), end),
      pageInfo: { hasNextPage: end < nodes.length, endCursor: `${end}` },
    };
  };
  const tipOf = ({ head }) => {
    const [branch, owner = 'acme'] = head.split(':').reverse();
    return gitIn(join(team.base, 'github', owner, 'shop.git'))('rev-parse', branch);
  };
  const shown = (pull) => ({
    ...pull,
    headRefOid: pull.mergedHead ?? tipOf(pull),
    headRefName: pull.head.split(':').at(-1),
    headRepositoryOwner: { login: pull.head.split(':').at(-2) ?? 'acme' },
    comments: page(pull.comments),
    reviews: page(pull.reviews),
    statusCheckRollup: { nodes: [{ commit: { statusCheckRollup: { contexts: { nodes: pull.checks } } } }] },
  });
  const owner = { login: 'acme' };
  const repository = {
    id: 'R',
    name: 'shop',
    owner,
    url,
    defaultBranchRef: { name: 'main' },
    viewerPermission: 'WRITE',
  };
  const byId = (id: string) => [...pulls, ...issues].find((it) => it.id === id);
  const operations = {
    RepositoryInfo: () => ({ repository }),
    PullRequestForBranch: () => ({ repository: { pullRequests: { nodes: [] } } }),
    PullRequestList({ headBranch }) {
      const nodes = pulls.map(shown).filter((it) => it.state === 'OPEN' && it.headRefName === headBranch);
      return { repository: { pullRequests: { nodes, totalCount: nodes.length } } };
    },
    PullRequestByNumber: ({ pr_number }) => ({ repository: { pullRequest: shown(pulls[pr_number - 1]) } }),
    PullRequestCreate({ input: { title, body, draft, baseRefName: base, headRefName: head } }) {
      if (settings.refuses) throw new Error(settings.refuses);
      tipOf({ head });
      const number = pulls.length + 1;
      const [id, address] = [`PR_${number}`, `${url}/pull/${number}`];
      const feedback = { comments: [], reviews: [], threads: [], checks: [], mergeable: 'MERGEABLE' };
      pulls.push({ id, number, url: address, state: 'OPEN', title, body, draft, base, head, ...feedback });
      return { createPullRequest: { pullRequest: { id, url: address } } };
    },
    CommentsForIssue: ({ id, endCursor }) => ({ node: { comments: page(byId(id).comments, endCursor) } }),
    CommentsForPullRequest: (variables) => operations.CommentsForIssue(variables),
    ReviewsForPullRequest: ({ id, endCursor }) => ({ node: { reviews: page(byId(id).reviews, endCursor) } }),
    PullRequestStatusChecks: ({ id }) => ({ node: { statusCheckRollup: shown(byId(id)).statusCheckRollup } }),
    ReviewThreads({ number, endCursor }) {
      const threads = pulls[number - 1].threads.map((it) => ({ ...it, comments: { nodes: it.comments } }));
      return { repository: { pullRequest: { reviewThreads: page(threads, endCursor) } } };
    },
    IssueByNumber({ number }) {
      const issue = issues.find((it) => it.number === number);
      if (!issue) throw new Error(`Could not resolve to an issue or pull request with the number of ${number}.`);
      return { repository: { hasIssuesEnabled: true, issue: { ...issue, comments: page(issue.comments) } } };
    },
  };
  const answer = (method: string, path: string, body: string): object | string | undefined => {
    const [, kind, number] = /^\/repos\/acme\/shop\/(pulls|actions\/jobs)\/(\d+)/.exec(path) ?? [];
    if (kind === 'pulls' && method === 'PATCH') return Object.assign(pulls[Number(number) - 1], JSON.parse(body));
    if (kind === 'actions/jobs') return logs[number];
    if (path !== '/graphql') return undefined;
    const { query, variables } = JSON.parse(body);
    try {
      const operation = operations[/(?:query|mutation) (\w+)/.exec(query)?.[1] ?? ''];
      if (!operation) throw new Error(`The stand-in does not know ${query}`);
      return { data: operation(variables) };
    } catch (error) {
      return { errors: [{ message: error.message }] };
    }
  };
  const server = createServer(async (request, response) => {
    const result = answer(request.method, new URL(request.url).pathname, await text(request));
    const isText = typeof result === 'string';
    const status = request.headers.authorization !== 'token made-up' ? 401 : result === undefined ? 404 : 200;
    response.writeHead(status, { 'content-type': isText ? 'text/plain' : 'application/json' });
    response.end(isText ? result : JSON.stringify(status === 200 ? result : { message: 'Refused' }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const proxy = `http://127.0.0.1:${server.address().port}`;
  // Only gh gets the proxy: an agent's CLI has a stand-in of its own.
  writeFiles(team.bin, {
    gh: `#!/bin/sh\nHTTP_PROXY=${proxy} HTTPS_PROXY=${proxy} DO_NOT_TRACK=1 exec '${GH}' "$@"\n`,
  });
  chmodSync(join(team.bin, 'gh'), 0o755);
  Object.assign(team.env, { GH_HOST: HOST, GH_TOKEN: 'made-up' });

  return {
    remote,
    addRemote,
    pulls,
    logs,
    settings,
    addIssue(number: number, fields: object) {
      const issue = {
        id: `I_${number}`,
        number,
        url: `${url}/issues/${number}`,
        state: 'OPEN',
        comments: [],
        ...fields,
      };
      issues.push({ __typename: 'Issue', ...issue });
      return issue;
    },
    /** Presses "Squash and merge". */
    squash(pull) {
      pull.mergedHead = tipOf(pull);
      const tree = remote.git('merge-tree', '--write-tree', pull.base, pull.mergedHead);
      const oid = remote.git('commit-tree', tree, '-p', pull.base, '-m', `${pull.title} (#${pull.number})`);
      remote.git('update-ref', `refs/heads/${pull.base}`, oid);
      Object.assign(pull, { state: 'MERGED', mergeCommit: { oid } });
      return oid;
    },
    /** A colleague commits on a branch of the remote. */
    commitAsColleague(branch: string, files: Record<string, string>) {
      const folder = join(team.base, `colleague-${branch.replaceAll('/', '-')}`);
      gitIn(team.base)('clone', '-q', '-b', branch, remote.folder, folder);
      writeFiles(folder, files);
      const theirs = gitIn(folder);
      theirs('add', '-A');
      theirs('commit', '-qm', 'Apply a suggestion', '--author=Colleague <colleague@example.com>');
      theirs('push', '-q');
      return theirs('rev-parse', 'HEAD');
    },
  };
}
