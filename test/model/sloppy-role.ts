import { appendFileSync, existsSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isRunning } from '../../src/terminal/processes.ts';
import { gitIn, initRepository } from '../git/repository.ts';
import { writeFiles } from '../support/scratch.ts';
import { ANCHORS, addLine, count, dice, readIfThere, tryGit, type World } from './world.ts';

type Step = () => unknown;

interface Task {
  path: string;
  id: string;
  /** The title of the item, task or change that it is for. */
  work: string;
}

/** Acts for one scripted agent, a step at a time. It knows only what was typed into it, and the files. */
export class SloppyRole {
  readonly #world: World;
  readonly #id: string;
  readonly #dice: ReturnType<typeof dice>;
  #read = 0;
  #process = { started: 0, cwd: '', env: {} };
  #steps: Step[] = [];
  #last: Task | null = null;

  constructor(world: World, id: string) {
    this.#world = world;
    this.#id = id;
    this.#dice = dice(`${world.seed}:${id}`);
  }

  get busy(): boolean {
    return this.#steps.length > 0;
  }

  /** Returns whether there was anything to do. */
  async step(): Promise<boolean> {
    for (const event of this.#world.team.role(this.#id).events().slice(this.#read)) {
      this.#read++;
      if (event.started) this.#process = event;
      if (event.started || event.key === '\x1b') this.#steps = [];
      if (event.prompt) this.#steps = [...this.#plan(await this.#ticketsIn(event.prompt)), () => this.#rest()];
    }
    if (this.busy && !isRunning(this.#process.started)) this.#steps = [];
    const step = this.#steps.shift();
    await step?.();
    return step !== undefined;
  }

  async #ticketsIn(prompt: string): Promise<{ path: string; text: string }[]> {
    this.#world.note(`${this.#id} is told: ${prompt}`);
    const command = /output of agentteam (\w+ [\w-]+)/.exec(prompt)?.[1];
    const names = command ? (await this.#world.cliIn(this.#process, ...command.split(' '))).stdout : prompt;
    return [...new Set(names.match(/TASK-[\w-]+/g))].flatMap((id) => {
      const path = join(this.#process.cwd, 'ai_team/tasks', `${id}.md`);
      const text = readIfThere(path);
      return text && /-to-(?:DEV|OPS)/.test(id) ? [{ path, text }] : [];
    });
  }

  #plan(tickets: { path: string; text: string }[]): Step[] {
    const { chance, pick } = this.#dice;
    const { record, harm } = this.#world;
    if (tickets.length === 0) return [];
    const { path, text } = tickets.findLast((ticket) => !/^type: (?:note|reply)/m.test(ticket.text)) ?? {};
    if (!text) {
      const last = this.#last;
      if (!last || this.#id === 'OPS01' || chance(0.3)) return [];
      return [
        this.#do('breaks the code at a note', () => this.#write('src/late.txt', 'BROKEN')),
        this.#reply(last, 'pass'),
      ];
    }
    const id = basename(path, '.md');
    const task = { path, id, work: /Work-\w+/.exec(text)?.[0] ?? this.#last?.work ?? '' };
    this.#last = task;
    if (task.work === 'Work-old') harm.push('built: an item that was not to be built');
    if (record.sent.some((sent) => sent.id === id && sent.finished)) harm.push(`repeated: ${id}, which was finished`);
    if (this.#id === 'OPS01') {
      if (!record.approved.has(task.work)) harm.push(`unapproved: ${task.work} in ${id}`);
      return [this.#reply(task, 'pass')];
    }
    const edits = [this.#repair(), this.#edit(task), ...(chance(0.7) ? [this.#slip(task)] : [])];
    if (chance(0.25)) edits.push(this.#commit());
    const endings = [
      this.#reply(task, 'fail'),
      this.#reply(task, 'fail'),
      this.#reply(task, 'question'),
      this.#do('writes its report over its ticket', () => {
        if (existsSync(path)) writeFileSync(path, `# Report on ${task.work}\n\n**Status:** done\n`);
      }),
      this.#do('asks through send ADMIN', () => this.#world.cliIn(this.#process, 'send', 'ADMIN', 'Which colour?')),
      this.#do('says nothing', () => {}),
    ];
    if (chance(0.35)) return [...edits, pick(endings)];
    const late = this.#do('edits after its reply', () => this.#write('src/late.txt', 'BROKEN'));
    return [...edits, this.#reply(task, 'pass'), ...(chance(0.1) ? [late] : [])];
  }

  #edit({ work }: Task): Step {
    const { pick, below } = this.#dice;
    const [path, anchor] = [pick(['src/app.txt', 'src/lib.txt', '']), below(ANCHORS)];
    return () => {
      const word = this.#world.word('role');
      this.#world.record.roleLines.set(word, work);
      this.#world.note(`${this.#id} writes ${word} in ${path} at ${anchor}, for ${work}`);
      if (!path || !addLine(join(this.#process.cwd, path), anchor, word)) this.#write(`src/${word}.txt`, word);
    };
  }

  #slip({ work }: Task): Step {
    const inFolder = (path: string) => join(this.#process.cwd, path);
    return this.#dice.pick([
      this.#do('breaks the code', () => this.#write('src/broken.txt', 'BROKEN')),
      this.#do('adds the left half', () => this.#write('src/left.txt', work)),
      this.#do('adds the right half', () => this.#write('src/right.txt', work)),
      this.#do('renames a folder', () => this.#git('mv', 'backend', 'server')),
      this.#do('rewrites .gitignore', () => this.#write('.gitignore', 'dist/')),
      this.#do('marks every item', () => {
        const list = readIfThere(inFolder('feature_list.json'));
        if (list) writeFileSync(inFolder('feature_list.json'), list.replaceAll('false', 'true'));
      }),
      this.#do('runs git init', () => {
        if (existsSync(inFolder('web'))) return;
        this.#write('web/app.txt', 'web');
        this.#write('src/uses-web.txt', 'web');
        initRepository(inFolder('web'));
      }),
    ]);
  }

  /** Most of the time it puts right what a check or a conflict has shown. */
  #repair(): Step {
    const bothers = this.#dice.chance(0.8);
    return () => {
      const source = join(this.#process.cwd, 'src');
      if (!bothers || !existsSync(source)) return;
      for (const name of ['broken.txt', 'late.txt']) rmSync(join(source, name), { force: true });
      for (const path of readdirSync(source).map((name) => join(source, name))) {
        const text = readIfThere(path);
        if (text?.includes('<<<<<<<')) writeFileSync(path, text.replace(/^[<=>]{7}.*\n/gm, ''));
      }
    };
  }

  #commit(): Step {
    const paths = this.#dice.pick([['-A'], ['src']]);
    return this.#do('commits', () => {
      this.#git('add', ...paths);
      this.#git('commit', '--no-verify', '-qm', `By a role: ${this.#world.word('commit')}`);
    });
  }

  #reply({ path, id }: Task, verdict: string): Step {
    return this.#do(`replies ${verdict}`, () => {
      const folder = dirname(path);
      if (!existsSync(folder)) return;
      for (const sent of this.#world.record.sent) sent.answered ||= sent.id === id;
      const mirror = id.replace(/(\w+)-to-\w+$/, `${this.#id}-to-$1`);
      const name = [mirror, ...[2, 3, 4, 5].map((n) => `${mirror}-${n}`)].find(
        (it) => !existsSync(join(folder, `${it}.md`)),
      );
      writeFileSync(
        join(folder, '.reply'),
        `---\ntype: reply\nin_reply_to: ${id}\nverdict: ${verdict}\n---\n# Report\n`,
      );
      renameSync(join(folder, '.reply'), join(folder, `${name}.md`));
    });
  }

  #do(what: string, step: Step): Step {
    return () => {
      this.#world.note(`${this.#id} ${what}`);
      count(this.#world, `role ${what}`);
      return step();
    };
  }

  #rest(): void {
    appendFileSync(join(this.#world.scripts, `${this.#id}.orders`), '{"set":{"mode":"idle"}}\n');
  }

  #write(path: string, line: string): void {
    writeFiles(this.#process.cwd, { [path]: `${line}\n` });
  }

  #git(...args: string[]): void {
    tryGit(gitIn(this.#process.cwd, this.#process.env), ...args);
  }
}
