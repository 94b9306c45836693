// An agent that answers its tasks by itself, and is as awkward about it as a seed makes it.
// The person in this test types only § (text), ¶ (closes a dialog), Ctrl-U, and † before each Enter of their own.
import { execFileSync, spawn } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { seeded } from './random.mjs';

const role = process.env.AGENTTEAM_ROLE;
const logFile = join(process.env.SCRIPT_DIR, `${role}.log`);
const log = (event) => appendFileSync(logFile, `${JSON.stringify({ ...event, pid: process.pid })}\n`);
const life = existsSync(logFile) ? readFileSync(logFile, 'utf8').split('"started"').length : 0;
const random = seeded(`${process.env.FAULT_SEED}:${role}:${life}`);
const chance = (odds) => random() < odds;
/** One role shows each fault at its first opportunity, so that even a short run has them all. */
const due = (fault) => role === 'DEV01' && !readFileSync(logFile, 'utf8').includes(`"fault":"${fault}"`);

const SIGNS = { booting: 'loading', working: 'esc to interrupt' };
let mode = 'booting';
let box = '';
let closeDialog = null;
let personsEnter = false;

function paint() {
  process.stdout.write(`\x1b[H\x1b[2J${closeDialog ? 'Allow this command?' : (SIGNS[mode] ?? `> ${box}`)}`);
}

function openDialog() {
  log({ fault: 'dialog' });
  return new Promise((resolve) => {
    closeDialog = resolve;
    paint();
  });
}

function mayCrash(odds) {
  if (!chance(odds) && !(mode === 'working' && due('crash'))) return;
  log({ fault: 'crash' });
  process.exit(1);
}

async function work(prompt) {
  mode = 'working';
  await sleep(80 + random() * 150);
  mayCrash(0.02);
  if (chance(0.08) || due('dialog')) await openDialog();
  const [, stem, from] = /(\S+)-(\w+)-to-\w+\.md.* and do /.exec(prompt) ?? [];
  const reply = `${stem}-${role}-to-${from}.md`;
  if (stem && !existsSync(reply)) {
    writeFileSync(`${logFile}.${process.pid}`, '---\ntype: reply\nverdict: pass\n---\n# Done\n');
    renameSync(`${logFile}.${process.pid}`, reply);
  }
  mayCrash(0.02);
  mode = 'idle';
  paint();
}

/** A prompt for many tickets names a batch in place of their files. */
function filesOfBatch(prompt) {
  const id = /agentteam batch (\w+)/.exec(prompt)?.[1];
  if (!id) return '';
  const { tickets } = JSON.parse(execFileSync('agentteam', ['batch', id, '--json']));
  return tickets.map((ticket) => `${ticket}.md`).join(' ');
}

function onEnter(byPerson) {
  if (mode !== 'idle' || box === '') return;
  if (!byPerson && (chance(0.15) || due('swallowed'))) {
    log({ fault: 'swallowed' });
    if (chance(0.2)) void openDialog();
    return;
  }
  log({ prompt: box + filesOfBatch(box), byPerson });
  void work(box);
  box = '';
}

function onKey(key) {
  const byPerson = personsEnter || /[§¶†\x15]/.test(key);
  personsEnter = key === '†';
  if (closeDialog) {
    if (!byPerson && key !== '\x7f') log({ dialogKey: key });
    if (key !== '¶' && byPerson) return;
    closeDialog();
    closeDialog = null;
  } else if (key === '\r') onEnter(byPerson);
  else if (key === '\x7f') box = box.slice(0, -1);
  else if (key === '\x15') box = '';
  else if (key === '§') box += key;
}

function onPaste(text) {
  if (closeDialog) return;
  if (!chance(0.05)) box += text;
  else log({ fault: 'lost paste' });
  if (chance(0.12)) void openDialog();
  mayCrash(0.01);
}

function onInput(text) {
  if (mode === 'booting') return;
  for (const [key, paste] of text.matchAll(/\x1b\[200~(.*?)\x1b\[201~|./gsu)) {
    if (paste === undefined) onKey(key);
    else onPaste(paste);
  }
  // A busy agent shows late what it has taken in.
  if (chance(0.1) && mode === 'idle' && !closeDialog && !text.includes('\r') && text.length > 20)
    setTimeout(paint, 400);
  else paint();
}

log({ started: process.pid });
// It outlives its terminal, and so does what it starts.
process.on('SIGHUP', () => {}).on('uncaughtException', (error) => error.code === 'EIO' || log({ bug: error.stack }));
setTimeout(process.exit, 30 * 60_000);
if (chance(0.3)) log({ daemon: spawn('sleep', ['1800'], { detached: true, stdio: 'ignore' }).pid });
process.stdin.setRawMode(true).setEncoding('utf8').on('data', onInput);
process.stdout.write('\x1b[?2004h');
paint();
await sleep(random() * 800);
mayCrash(0.03);
mode = 'idle';
paint();
