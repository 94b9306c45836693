import { ON_HOST_ARGUMENT } from '../../api/host.ts';
import { LINK_MARK } from '../../api/link.ts';

/** Set only for the `via` command. If it shows on the host, so has the rest of this machine's environment. */
export const CANARY = 'AGENTTEAM_LOCAL_ONLY';

/** A build that no link has used for this long is deleted. */
const KEEP_BUILD_MS = 30 * 86_400_000;

/**
 * The first code to run on a host, which may have nothing of ours yet. It says what is missing, asks for the build if
 * it lacks it, and becomes that build's relay. An old Node must get as far as saying that it is too old.
 */
export const BOOT_SCRIPT: string = `
var fs = require('fs'), path = require('path'), os = require('os');
var build = process.argv[1], team = process.argv[2], destination = process.argv[3];
function say(text) { fs.writeSync(1, '\\n${LINK_MARK} ' + text + '\\n'); }
var git = require('child_process').spawnSync('git', ['--version'], { encoding: 'utf8' }).stdout || '';
var node = process.versions.node.split('.').map(Number), missing = [];
if (node[0] * 1000 + node[1] < 20019) missing.push('node=' + process.versions.node);
var gitVersion = (/(\\d+)\\.(\\d+)/.exec(git) || [0, 0, 0]);
if (gitVersion[1] * 1000 + Number(gitVersion[2]) < 2031) missing.push(git ? 'git=' + gitVersion[0] : 'git');
if (process.env.${CANARY}) missing.push('clearenv');
var home = path.join(process.env.XDG_DATA_HOME || path.join(os.homedir(), '.local/share'), 'agentteam');
var builds = path.join(home, 'builds'), folder = path.join(builds, build);
function run() {
  fs.utimesSync(folder, new Date(), new Date());
  var script = path.join(folder, 'bin/agentteam.js');
  process.argv = [process.execPath, script, '${ON_HOST_ARGUMENT}', 'relay', destination, path.join(home, 'teams', team)];
  eval('import(require("url").pathToFileURL(script))');
}
function install(packed) {
  var draft = fs.mkdtempSync(folder + '.');
  JSON.parse(require('zlib').gunzipSync(packed)).forEach(function (file) {
    fs.mkdirSync(path.dirname(path.join(draft, file.path)), { recursive: true });
    fs.writeFileSync(path.join(draft, file.path), Buffer.from(file.data, 'base64'), { mode: file.mode });
  });
  try { fs.renameSync(draft, folder); } catch (error) { fs.rmSync(draft, { recursive: true }); }
  fs.readdirSync(builds).forEach(function (name) {
    var old = path.join(builds, name), stats = fs.statSync(old, { throwIfNoEntry: false });
    if (stats && stats.mtimeMs < Date.now() - ${KEEP_BUILD_MS}) fs.rmSync(old, { recursive: true, force: true });
  });
}
function onData(chunk) {
  chunks.push(chunk);
  length += chunk.length;
  if (length < 4 || length - 4 < Buffer.concat(chunks, 4).readUInt32BE(0)) return;
  process.stdin.off('data', onData).pause();
  install(Buffer.concat(chunks).subarray(4));
  run();
}
var chunks = [], length = 0;
process.on('uncaughtException', function (error) { console.error(error.message); process.exit(1); });
if (missing.length > 0) say('missing ' + missing.join(' '));
else if (fs.existsSync(folder)) run();
else {
  fs.mkdirSync(builds, { recursive: true, mode: 448 });
  process.stdin.on('data', onData);
  say('install');
}
`;
