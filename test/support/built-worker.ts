// Stands in for `node:worker_threads`, so that the sources start the built worker's script.
const real = process.getBuiltinModule('node:worker_threads');

class Worker extends real.Worker {
  constructor(url, options) {
    super(new URL(url.href.replace('/src/base/threads/', '/dist/')), options);
  }
}

export const threads = { ...real, Worker };
