#!/usr/bin/env node
// Starting Node's loader of ES modules would take longer than loading the whole command does, and it keeps no bytecode.
// So this folder is CommonJS, and each chunk of the command is a function, as scripts/chunk-plugin.js makes it.
require('./node-version.js');
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { Script } = require('node:vm');
const { compileOnce } = require('./bytecode.js');

const chunks = new Map();

async function runChunk(name, compile) {
  const filename = join(__dirname, '../dist', name);
  const chunk = compile(readFileSync(filename, 'latin1'), { filename }).runInThisContext();
  const exports = {};
  await chunk(importModule, { url: pathToFileURL(filename).href }, exports);
  return exports;
}

async function importModule(name) {
  // As with `import()`, the caller goes on before the chunk is loaded.
  await undefined;
  if (name.startsWith('node:')) return require(name);
  if (!name.startsWith('./')) return import(name);
  if (!chunks.has(name)) chunks.set(name, runChunk(name, compileOnce));
  return chunks.get(name);
}

// The entry only names the first chunk. Its own name holds no hash, so its bytecode cannot be kept.
runChunk('cli.js', (code, options) => new Script(code, options));
