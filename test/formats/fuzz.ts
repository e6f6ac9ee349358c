// A long run of damaged-meshes.test.ts. Usage: npm run fuzz -- [ROUNDS] [SEED] [PART OF A SAMPLE'S NAME]
import { assertSoundOrRefused, corrupt, SAMPLES, seededRandom } from '../support/damaged-meshes.ts';

const [rounds = 20_000, seed = Date.now()] = process.argv.slice(2, 4).map(Number);
const random = seededRandom(seed);
console.log(`seed ${seed}`);
for (const [name, sample] of Object.entries(SAMPLES).filter(([name]) => name.includes(process.argv[4] ?? ''))) {
  try {
    for (let round = 0; round < rounds; round++) await assertSoundOrRefused(name, corrupt(sample, random));
    console.log(`${name}: ${rounds} rounds passed`);
  } catch (error) {
    console.log(error.message, error.cause);
    process.exitCode = 1;
  }
}
