import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { program } from 'commander';
import { writeRing } from './samples.ts';
import { SECTIONS, type Setting } from './sections.ts';
import { COLUMNS, ROWS } from './terminal.ts';

const names = Object.keys(SECTIONS);
program
  .name('npm run bench --')
  .description('Measures ttymesh, and prints Markdown tables.')
  .argument('[files...]', 'models to measure too; sections that need one model take the first')
  .option('--only <sections>', `some of ${names.join(',')}`, (list) => list.split(','), names)
  .option('--no-generated', 'measure only the files given')
  .option('--seconds <seconds>', 'how long each spin is measured', Number, 3)
  .option('--runs <count>', 'how often a figure with a spread is measured', Number, 5)
  .option('--baseline <script>', "another build's bin/ttymesh.js, which `costs` runs too", (path) =>
    resolve(process.env.INIT_CWD ?? '', path),
  )
  .parse();
const { only, generated, seconds, runs, baseline } = program.opts<
  { only: string[]; generated: boolean } & Pick<Setting, 'seconds' | 'runs' | 'baseline'>
>();

for (const name of only)
  if (!names.includes(name)) program.error(`no section ${name}: choose from ${names.join(', ')}`);
if (!(seconds > 0)) program.error('--seconds takes a positive number');
if (!(runs >= 1)) program.error('--runs takes a number from 1');
if (!generated && program.args.length === 0) program.error('--no-generated needs a file');
if (process.platform !== 'linux') program.error('the benchmark reads /proc, so it needs Linux');

const folder = mkdtempSync(join(tmpdir(), 'ttymesh-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
process.on('SIGINT', () => process.exit(130));

// npm runs scripts in the project's root, and keeps the user's folder in INIT_CWD.
const given = program.args.map((file) => ({ name: basename(file), path: resolve(process.env.INIT_CWD ?? '', file) }));
const rings = generated ? [40, 132, 527].map((sides) => writeRing(folder, sides)) : [];

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}, ${COLUMNS}x${ROWS} cells.`);
for (const name of only) {
  try {
    await SECTIONS[name]({
      samples: [...given, ...rings],
      subject: given[0] ?? rings[1],
      seconds,
      runs,
      baseline,
      folder,
    });
  } catch (error) {
    console.error(`${name}: ${(error as Error).message}`);
    process.exitCode = 1;
  }
}
