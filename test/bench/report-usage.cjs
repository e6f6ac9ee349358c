// Preloaded into a command, this tells the benchmark on descriptor 3 what all of its threads have used.
const { readFileSync, writeSync } = require('node:fs');

process.on('exit', () => {
  const { user, system } = process.cpuUsage();
  // Node's own `maxRSS` starts from the size of the process that started this one.
  const kilobytes = Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]);
  writeSync(3, JSON.stringify({ cpuMs: (user + system) / 1000, peakMegabytes: (kilobytes * 1024) / 1e6 }));
});
