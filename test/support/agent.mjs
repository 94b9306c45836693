// A scripted agent for tests. It logs what it is given to $SCRIPT_DIR/ROLE.log, and obeys orders in ROLE.orders.
import { execSync, spawn, spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const file = (extension) => join(process.env.SCRIPT_DIR, `${process.env.AGENTTEAM_ROLE}.${extension}`);
const log = (event) => appendFileSync(file('log'), `${JSON.stringify(event)}\n`);
const readOrders = () =>
  existsSync(file('orders')) ? readFileSync(file('orders'), 'utf8').split('\n').slice(0, -1) : [];

const SIGNS = {
  working: 'esc to interrupt',
  dialog: 'Allow this command?',
  limit: 'usage limit',
  menu: 'Choose a model',
};
const self = { mode: 'idle', box: '', said: [], swallow: 0, stayWorking: false, dialogOnPaste: false };
// How it is to begin, such as `{"mode":"dialog"}`.
Object.assign(self, JSON.parse(process.env.SCRIPT_START ?? '{}'));

function paint() {
  const bottom = SIGNS[self.mode] ?? `> ${self.box}`;
  process.stdout.write(
    `\x1b[H\x1b[2J${[`agent ${process.env.AGENTTEAM_ROLE}`, ...self.said.slice(-4), ...(self.notice ? [self.notice] : []), bottom].join('\r\n')}`,
  );
}

function submit() {
  log({ prompt: self.box });
  self.said.push(`got ${/TASK-\S+/.exec(self.box)?.[0] ?? self.box}`);
  Object.assign(self, { box: '', mode: 'working', notice: '' });
  if (!self.stayWorking) setTimeout(() => self.mode === 'working' && obey({ set: { mode: 'idle' } }), 150);
}

function interrupt() {
  log({ key: '\x1b' });
  if (self.deaf > 0) self.deaf--;
  else self.mode = 'idle';
}

function onKey(key) {
  if (self.mode === 'dialog') log({ dialogKey: key });
  else if (key === '\r' && self.swallow > 0) log({ swallowed: self.swallow-- });
  else if (key === '\r') submit();
  else if (key === '\x7f') self.box = self.box.slice(0, -1);
  else if (key === '\x15') self.box = '';
  else if (key === '\x1b' && self.mode === 'working') interrupt();
  else if (key >= ' ') self.box += key;
  else log({ key });
}

function onInput(text) {
  for (const [token, paste] of text.matchAll(/\x1b\[200~(.*?)\x1b\[201~|\x1b[[O][0-9;]*[A-Za-z~]|./gsu)) {
    // As Claude does after an early Esc, it puts the last prompt back, and at the worst moment.
    if (paste !== undefined && self.restore) Object.assign(self, { box: self.restore, restore: '' });
    if (paste === undefined) onKey(token);
    else if (self.mode !== 'dialog') self.box += paste;
    if (paste !== undefined && self.dialogOnPaste) Object.assign(self, { mode: 'dialog', dialogOnPaste: false });
  }
  paint();
}

/** Ends a tool call, and runs the hook that its profile gave it, as Claude Code does. */
function callTool(call) {
  const input = JSON.stringify({ hook_event_name: 'PostToolUse', ...call });
  const output = execSync(process.env.SCRIPT_HOOK, { input, encoding: 'utf8' });
  if (output) log({ heard: JSON.parse(output).hookSpecificOutput.additionalContext });
}

function obey({ set, say, exit, daemon, enter, tool, run }) {
  if (tool) callTool(tool);
  Object.assign(self, set);
  if (enter) submit();
  if (run) {
    const { status, stdout, stderr } = spawnSync(run, { shell: true, encoding: 'utf8' });
    log({ ran: { status, output: stdout + stderr } });
  }
  if (say) self.said.push(say);
  if (exit !== undefined) process.exit(exit);
  // A grandchild in a session of its own whose parent is gone, as a dev server can be.
  if (daemon)
    spawn('sh', ['-c', `sleep 600 & echo "{\\"daemon\\":$!}" >> '${file('log')}'`], {
      detached: true,
      stdio: 'ignore',
    });
  paint();
}

let obeyed = readOrders().length;
setInterval(() => {
  for (const order of readOrders().slice(obeyed)) {
    obeyed++;
    obey(JSON.parse(order));
    log({ obeyed });
  }
}, 20);

process.stdin.setRawMode(true).setEncoding('utf8').on('data', onInput).on('end', process.exit);
process.stdout.on('resize', paint).write('\x1b[?2004h');
paint();
log({ started: process.pid, args: process.argv.slice(2), cwd: process.cwd(), env: process.env });
