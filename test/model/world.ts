import { chmodSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { seeded } from '../faults/random.mjs';
import { initRepository, writeHook } from '../git/repository.ts';
import { writeFiles } from '../support/scratch.ts';
import { makeTeam } from '../support/team.ts';

export const LIST = 'feature_list.json';
export const SECRET = 'secret-of-the-person\n';
/** Lines are added below these. Two edits conflict if they choose the same one. */
export const ANCHORS = 6;

/** It can fail by one edit, by two that pass alone, or by a file that is missing from a commit. */
const CHECK = `
if grep -rs BROKEN src; then exit 1; fi
if [ -e src/left.txt ] && [ -e src/right.txt ]; then echo left and right; exit 1; fi
if [ -e src/uses-web.txt ] && [ ! -e web/app.txt ]; then echo no web; exit 1; fi
`;

/** Stays until the simulation has had its turn, and removes the file. */
const GATE = 'f="$(dirname "$0")/gates/$1.$$"; : > "$f"; while [ -e "$f" ]; do sleep 0.05; done\n';

const HOOKS = {
  none: '',
  slow: 'git add -u',
  refusing: 'if [ ! -e "$SCRIPT_DIR/refused" ]; then : > "$SCRIPT_DIR/refused"; exit 1; fi',
  tidying: 'echo tidied >> "$P/src/app.txt"; git add "$P/src/app.txt"',
  breaking:
    'if [ ! -e "$SCRIPT_DIR/broke" ]; then : > "$SCRIPT_DIR/broke"; echo BROKEN > "$P/src/hook.txt"; git add "$P/src"; fi',
};

/** Seeds take these in turn. Version 0.1 can play the first five. */
const KINDS = [
  { work: 'backlog', isolation: 'shared' },
  { work: 'backlog', isolation: 'worktree' },
  { work: 'tasks', isolation: 'shared' },
  { work: 'backlog', isolation: 'shared' },
  { work: 'tasks', isolation: 'worktree' },
  { work: 'changes', isolation: 'worktree' },
  { work: 'backlog', isolation: 'worktree', jobs: 2 },
  { work: 'changes', isolation: 'shared' },
];

export type World = ReturnType<typeof makeWorld>;

export function dice(seed: string) {
  const random = seeded(seed);
  const below = (count: number) => Math.floor(random() * count);
  return { below, chance: (odds: number) => random() < odds, pick: <T>(items: T[]) => items[below(items.length)] };
}

/** A repository and a team for one seed, with the record of what the person and the roles did to them. */
export function makeWorld(seed: number, program: string) {
  const { chance, pick } = dice(`${seed}:world`);
  const kind = KINDS[(seed - 1) % KINDS.length];
  const nested = chance(0.3);
  const hook = pick(Object.keys(HOOKS));
  const text = Array.from({ length: ANCHORS }, (_, index) => `anchor ${index}\n.\n.\n.\n.\n`).join('');
  const check = 'sh "$SCRIPT_DIR/check.sh" && sh "$SCRIPT_DIR/gate.sh" check';
  const hasPool = kind.isolation === 'worktree' && (kind.work === 'changes' || kind.jobs);
  const roles = hasPool
    ? { DEV: { check, pool: 2 } }
    : { DEV01: { check }, ...(kind.work === 'tasks' && { OPS01: { approve: true } }) };
  const items = [
    ...['one', 'two', 'three'].map((id) => ({ id, title: `Work-${id}`, passes: false, priority: 1 })),
    { id: 'old', title: 'Work-old', status: pick(['superseded', 'cancelled', 'deferred']), priority: 9 },
  ];
  const team = makeTeam({
    roles,
    name: 'a',
    config: {
      isolation: kind.isolation,
      workflows: { feature: { steps: [{ id: 'build', role: hasPool ? 'DEV' : 'DEV01' }] } },
      limits: { rounds: 2, failure_pause: '0s', park_after: '2s', nudge_after: '1s', nudges: 2, stall: '20s' },
    },
    files: {
      'src/app.txt': text,
      'src/lib.txt': text,
      'backend/main.txt': 'main\n',
      'ai_team/tasks/.gitkeep': '',
      '.gitignore': pick(['.env\n', 'backend/.env\n']),
      [LIST]: JSON.stringify(items, null, 2),
    },
    env: { SCRIPT_START: JSON.stringify({ stayWorking: true }) },
  });
  const scripts = team.env.SCRIPT_DIR;
  const top = nested ? team.base : team.root;
  writeFiles(scripts, { 'check.sh': CHECK, 'gate.sh': GATE });
  mkdirSync(join(scripts, 'gates'));
  if (nested) writeFiles(top, { '.gitignore': '/*\n!/a\n!/b\n!/.gitignore\n', 'b/lib.txt': text });
  const git = initRepository(top);
  git('branch', 'side');
  writeFiles(team.root, { 'backend/.env': SECRET });
  chmodSync(join(team.root, 'backend/.env'), 0o600);
  if (hook !== 'none')
    writeHook(top, 'pre-commit', `P=${nested ? 'a' : '.'}; sh "$SCRIPT_DIR/gate.sh" hook\n${HOOKS[hook]}`);

  const story: string[] = [];
  const began = Date.now();
  const note = (what: string) => void story.push(`${((Date.now() - began) / 1000).toFixed(1)} ${what}`);
  const cliIn = async ({ cwd, env }: { cwd: string; env: object }, ...args: string[]) => {
    const options = { cwd, env, extendEnv: false, input: '', reject: false };
    const result = await execa(process.execPath, [program, ...args], options);
    const said = result.exitCode === 0 ? '' : `${result.stderr} ${args.includes('--json') ? '' : result.stdout}`;
    if (said || !['status', 'tickets', 'changes'].includes(args[0]))
      note(`agentteam ${args.join(' ')}: ${result.exitCode} ${said.replace(/^Warning: .*\n/gm, '').slice(-900)}`);
    return result;
  };
  const cli = (...args: string[]) => cliIn({ cwd: team.root, env: team.env }, ...args);
  const running = new Set<Promise<unknown>>();
  let words = 0;
  return {
    ...kind,
    seed,
    title: `${kind.work}, ${kind.isolation}, ${hook} hook${nested ? ', in a subfolder' : ''}`,
    team,
    roles: hasPool ? ['DEV01', 'DEV02'] : Object.keys(roles),
    /** Whether roles work in the person's checkout. A change from `do` never does. */
    sharesCheckout: kind.isolation === 'shared' && kind.work !== 'changes',
    top,
    nested,
    scripts,
    git,
    story,
    note,
    cli,
    cliIn,
    running,
    /** For a command that runs a check or a hook, which waits at its gate. */
    inBackground(...args: string[]) {
      const command = cli(...args).finally(() => running.delete(command));
      running.add(command);
      return command;
    },
    /** Null if the command failed, as it may while the server is being killed. */
    async json(...args: string[]) {
      const { stdout } = await cli(...args, '--json');
      return /^[[{]/.test(stdout) ? JSON.parse(stdout) : null;
    },
    /** A word that stands nowhere else. */
    word: (owner: string) => `${owner}-${++words}-wrote`,
    gates: () => readdirSync(join(scripts, 'gates')).map((name) => join(scripts, 'gates', name)),
    harm: [] as string[],
    /** How often each thing happened, to show that a clean result is not an empty one. */
    counts: {} as Record<string, number>,
    record: {
      /** The person's lines. One that was saved beside a role at work in the same folder is `contested`. */
      lines: [] as { word: string; path: string; contested: boolean; onDisk: boolean; committed: boolean }[],
      commits: [] as string[],
      hasSecret: true,
      /** The roles' lines, with the title of the work that each belongs to. */
      roleLines: new Map<string, string>(),
      /** The tasks that the person has sent, and the titles that they approved. */
      sent: [] as { id: string; title: string; answered?: boolean; finished?: boolean; cancelled?: boolean }[],
      approved: new Set<string>(),
      /** The person has used git or `undo` to change files that hold a role's work. */
      meddled: false,
      undone: false,
    },
  };
}

export function count({ counts }: World, what: string): void {
  counts[what] = (counts[what] ?? 0) + 1;
}

export function readIfThere(path: string): string | null {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return null;
  }
}

/** Adds a line below an anchor. Returns false if the file is not there. */
export function addLine(path: string, anchor: number, line: string): boolean {
  const text = readIfThere(path);
  if (!text?.includes(`anchor ${anchor}\n`)) return false;
  writeFileSync(path, text.replace(`anchor ${anchor}\n`, `$&${line}\n`));
  return true;
}

/** Git refuses many things at many moments, which is no fault of the team's. */
export function tryGit(git: (...args: string[]) => string, ...args: string[]): string | null {
  try {
    return git(...args);
  } catch {
    return null;
  }
}
