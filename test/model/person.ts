import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { writeFiles } from '../support/scratch.ts';
import { until } from '../support/wait.ts';
import { auditFiles, secretsIn } from './judge.ts';
import { ANCHORS, addLine, count, dice, readIfThere, tryGit, type World } from './world.ts';

/** Someone who edits and uses git in their checkout, with no regard for the team. */
export class Person {
  readonly #world: World;
  readonly #dice: ReturnType<typeof dice>;
  /** Ends what they are in the middle of: a stash, a visit to another branch, or a commit message. */
  #comeBack: (() => unknown) | null = null;

  constructor(world: World) {
    this.#world = world;
    this.#dice = dice(`${world.seed}:person`);
  }

  /** `alone` is a moment at which no role can be at work. */
  async act(alone = false): Promise<void> {
    if (this.#comeBack) return this.finish(alone);
    // The test's own files are ignored ones of a repository that has the project in a subfolder.
    const folders = this.#world.nested ? ['a', 'b'] : [];
    const [what, act] = this.#dice.pick<[string, () => unknown]>([
      ...Array(6).fill(['edits', () => this.edit(alone)]),
      ['commits a file', () => this.#commitFile(this.edit(alone))],
      ['commits a file', () => this.#commitFile(this.edit(alone))],
      ['commits the right half', () => this.#commitFile(this.#addRightHalf())],
      ['commits everything', () => this.commitAll()],
      ['commits in an editor', () => this.#commitInEditor(alone)],
      ['cleans', () => this.#changeFiles(alone, 'clean', this.#dice.pick(['-fd', '-fdx']), ...folders)],
      ['resets', () => this.#changeFiles(alone, 'reset', '--hard')],
      ['stashes', () => this.#stash(alone)],
      ['switches', () => this.#visit(alone)],
    ]);
    count(this.#world, `person ${what}`);
    await act();
  }

  async finish(alone = false): Promise<void> {
    const comeBack = this.#comeBack;
    this.#comeBack = null;
    await comeBack?.call(null, alone);
  }

  /** Returns the file, from the top of the checkout. */
  edit(alone = false): string {
    const { pick, below, chance } = this.#dice;
    const { top, nested, sharesCheckout, record, note } = this.#world;
    const word = this.#world.word('person');
    const outside = nested && chance(0.4);
    const folder = outside ? 'b' : this.#inProject('src');
    const [known, anchor] = [join(folder, pick(['app.txt', 'lib.txt', 'none'])), below(ANCHORS)];
    const path = addLine(join(top, known), anchor, word) ? known : join(folder, `${word}.txt`);
    if (path !== known) writeFiles(top, { [path]: `${word}\n` });
    const contested = sharesCheckout && !outside && !alone;
    record.lines.push({ word, path, contested, onDisk: true, committed: false });
    note(`person writes ${word} in ${path} at ${anchor}${contested ? ', contested' : ''}`);
    return path;
  }

  commitAll(): void {
    this.#git('add', '-A');
    this.#commit([]);
  }

  #addRightHalf(): string {
    const path = this.#inProject('src/right.txt');
    writeFiles(this.#world.top, { [path]: 'right\n' });
    return path;
  }

  #commitFile(path: string): void {
    this.#git('add', path);
    this.#commit(['--', path]);
  }

  #commit(args: string[]): void {
    const subject = `By the person: ${this.#world.word('commit')}`;
    this.#git('commit', '--no-verify', '-qm', subject, ...args);
    this.#noteCommit(subject);
  }

  async #commitInEditor(alone: boolean): Promise<void> {
    const { top, team, scripts, note } = this.#world;
    this.edit(alone);
    const subject = `By the person: ${this.#world.word('commit')}`;
    const open = join(scripts, 'editor');
    const editor = `: > ${open}; while [ -e ${open} ]; do sleep 0.05; done; echo '${subject}' >`;
    const args = ['-c', 'user.name=Person', '-c', 'user.email=person@example.com', 'commit', '-a', '--no-verify'];
    const env = { ...team.env, GIT_EDITOR: editor };
    let ended = false;
    const commit = execa('git', args, { cwd: top, env, extendEnv: false, reject: false }).finally(() => {
      ended = true;
    });
    await until(
      () => ended || existsSync(open),
      () => 'the editor',
    );
    note('person has git commit -a open in an editor');
    this.#comeBack = async () => {
      rmSync(open, { force: true });
      note(`person closes the editor: ${(await commit).exitCode}`);
      this.#noteCommit(subject);
    };
  }

  #noteCommit(subject: string): void {
    const { git, record } = this.#world;
    const commit = git('rev-list', '-1', '--fixed-strings', `--grep=${subject}`, 'main');
    if (!commit) return;
    record.commits.push(commit);
    const diff = git('show', '--format=', '--no-renames', commit).split('\n');
    for (const line of record.lines) line.committed ||= diff.includes(`+${line.word}`);
  }

  async #stash(alone: boolean): Promise<void> {
    const before = tryGit(this.#world.git, 'rev-parse', 'refs/stash');
    await this.#changeFiles(alone, 'stash', '-u');
    if (tryGit(this.#world.git, 'rev-parse', 'refs/stash') === before) return;
    this.#comeBack = async (stillAlone = false) => {
      if (!(await this.#changeFiles(stillAlone, 'stash', 'pop'))) this.#git('reset', '-q');
    };
  }

  async #visit(alone: boolean): Promise<void> {
    if (!(await this.#changeFiles(alone, 'switch', 'side'))) return;
    this.#comeBack = async (stillAlone = false) => {
      for (let tries = 0; tries < 20; tries++) {
        const force = tries > 0 ? ['--discard-changes'] : [];
        if (await this.#changeFiles(stillAlone, 'switch', ...force, 'main')) return;
      }
    };
  }

  /** What the person's own git takes from their files is not the team's doing, so the record follows it. */
  async #changeFiles(alone: boolean, ...args: string[]): Promise<boolean> {
    const { top, sharesCheckout, record } = this.#world;
    await auditFiles(this.#world);
    const worked = this.#git(...args);
    for (const line of record.lines) {
      const onDisk = readIfThere(join(top, line.path))?.includes(line.word) ?? false;
      if (onDisk && !line.onDisk && sharesCheckout && !alone && !line.path.startsWith('b/')) line.contested = true;
      line.onDisk = onDisk;
    }
    record.hasSecret &&= secretsIn(this.#world).length > 0;
    record.meddled ||= sharesCheckout;
    return worked;
  }

  #inProject(path: string): string {
    return this.#world.nested ? `a/${path}` : path;
  }

  #git(...args: string[]): boolean {
    const worked = tryGit(this.#world.git, ...args) !== null;
    this.#world.note(`person runs git ${args.join(' ')}${worked ? '' : ', which fails'}`);
    return worked;
  }
}
