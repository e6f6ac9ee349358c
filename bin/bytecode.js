// Keeps V8's bytecode between runs, in the user's cache folder. Whatever goes wrong with it only costs time.
const fs = require('node:fs');
const { basename, dirname, isAbsolute, join } = require('node:path');
const { Script } = require('node:vm');
const { crc32 } = require('node:zlib');

const { XDG_CACHE_HOME, LOCALAPPDATA, HOME } = process.env;
const CACHES = XDG_CACHE_HOME || LOCALAPPDATA || (HOME ? join(HOME, '.cache') : '');
const FOLDER = join(CACHES, 'ttymesh');
/** Older files are removed, and made again if they are still in use. */
const MAX_AGE_MS = 30 * 24 * 3600 * 1000;

/** Windows has no such owners and modes, and keeps a user's folders private. */
const isOwn = ({ uid }) => !process.getuid || uid === process.getuid();
const isPrivate = (stats) => !process.getuid || (isOwn(stats) && (stats.mode & 0o022) === 0);

function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Bytecode is a program, so the folder is used only if nobody else can write in it. */
function openFolder() {
  // Under sudo, the home folder may be another's, who would be left with folders that belong to root.
  for (const folder of [CACHES, FOLDER]) {
    if (!fs.existsSync(folder) && isOwn(fs.statSync(dirname(folder)))) fs.mkdirSync(folder, 0o700);
  }
  const stats = fs.lstatSync(FOLDER);
  return stats.isDirectory() && isPrivate(stats);
}

const hasFolder = isAbsolute(CACHES) && attempt(openFolder);

/** A file is a checksum and then the bytecode. V8 checks none itself, and crashes on damaged bytes. */
const CHECKSUM_BYTES = 4;

/** The open file is checked too, in case the folder has been swapped since. */
function read(path) {
  const file = fs.openSync(path, 'r');
  try {
    if (!isPrivate(fs.fstatSync(file))) return undefined;
    const bytes = fs.readFileSync(file);
    const bytecode = bytes.subarray(CHECKSUM_BYTES);
    return bytes.readUInt32LE() === crc32(bytecode) ? bytecode : undefined;
  } finally {
    fs.closeSync(file);
  }
}

function write(path, script) {
  const bytecode = script.createCachedData();
  const bytes = Buffer.concat([Buffer.alloc(CHECKSUM_BYTES), bytecode]);
  bytes.writeUInt32LE(crc32(bytecode));
  const draft = `${path}.${process.pid}`;
  try {
    fs.writeFileSync(draft, bytes, { flag: 'wx', mode: 0o600 });
    fs.renameSync(draft, path);
  } finally {
    fs.rmSync(draft, { force: true });
  }
  for (const name of fs.readdirSync(FOLDER)) {
    if (Date.now() - fs.lstatSync(join(FOLDER, name)).mtimeMs > MAX_AGE_MS) fs.rmSync(join(FOLDER, name));
  }
}

/** V8 would leave each function until it is called, and the next run may call others than this one. */
function compileWhole(code, options) {
  const { setFlagsFromString } = require('node:v8');
  setFlagsFromString('--no-lazy');
  const script = new Script(code, options);
  setFlagsFromString('--lazy');
  return script;
}

/** As `new Script`, for a file whose name holds a hash of its code. V8 itself compares only the length. */
exports.compileOnce = (code, options) => {
  if (!hasFolder) return new Script(code, options);
  const path = join(FOLDER, `${basename(options.filename, '.js')}-${process.version}-${process.arch}`);
  const cachedData = attempt(() => read(path));
  const script = cachedData ? new Script(code, { ...options, cachedData }) : compileWhole(code, options);
  if (!cachedData) attempt(() => write(path, script));
  // V8 refuses what was made under other flags, and compiles as usual. The next run makes the file anew.
  else if (script.cachedDataRejected) attempt(() => fs.rmSync(path));
  return script;
};
