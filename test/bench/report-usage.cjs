// Preloaded into a command, this tells the benchmark on descriptor 3 what all of its threads have used.
process.on('exit', () => require('node:fs').writeSync(3, JSON.stringify(process.resourceUsage())));
