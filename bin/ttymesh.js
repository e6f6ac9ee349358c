#!/usr/bin/env node
// From Node 22.8 on, compiled code is kept between runs. The import is dynamic so that it comes after this.
process.getBuiltinModule?.('node:module').enableCompileCache?.();
await import('../dist/cli.js');
