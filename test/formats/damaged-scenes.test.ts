import fc from 'fast-check';
import { expect, test } from 'vitest';
import { zipOf } from '../support/3mf.ts';
import { outcomeOf, placesIn, RICH_3MF, richGltf, WRONG_VALUES, WRONG_WORDS } from '../support/damaged-scenes.ts';

// For a longer search: FUZZ_RUNS=100000 FUZZ_SEED=2 npx vitest run damaged-scenes --testTimeout=0
const RUNS = { numRuns: Number(process.env.FUZZ_RUNS ?? 200), seed: Number(process.env.FUZZ_SEED ?? 1) };
const SAMPLES = { glb: richGltf().glb(), gltf: richGltf().gltf(), '3mf': zipOf(RICH_3MF, { isZip64: true }) };

const edits = (value) => fc.array(fc.tuple(fc.noBias(fc.nat()), value), { minLength: 1, maxLength: 3 });
const survives = (arbitrary, damage) =>
  fc.assert(
    fc.asyncProperty(arbitrary, async (input) => void (await outcomeOf(damage(input)))),
    RUNS,
  );

test.each(Object.keys(SAMPLES))('%s is refused when cut at any length', async (name) => {
  const whole = SAMPLES[name];
  expect(await outcomeOf(whole)).toBe('picture');
  // The last bytes of a ZIP archive only say that it has no comment.
  const needed = whole.length - (name === '3mf' ? 18 : 0);
  const outcomes = new Set();
  for (let length = 0; length < needed; length++) outcomes.add(await outcomeOf(whole.subarray(0, length)));
  expect([...outcomes]).toEqual(['refused']);
});

test.each(Object.keys(SAMPLES))('%s with corrupt bytes gives a picture or one line', (name) =>
  survives(edits(fc.nat(255)), (changes) => {
    const bytes = Buffer.from(SAMPLES[name]);
    for (const [place, byte] of changes) bytes[place % bytes.length] = byte;
    return bytes;
  }),
);

test('glTF with wrong values gives a picture or one line', () =>
  survives(edits(fc.noBias(fc.constantFrom(...WRONG_VALUES))), (changes) => {
    const file = richGltf();
    const places = placesIn(file.json);
    for (const [place, value] of changes) {
      const [owner, key] = places[place % places.length];
      owner[key] = value;
    }
    return file.glb();
  }));

test('3MF with wrong or missing attributes and tags gives a picture or one line', () =>
  survives(edits(fc.noBias(fc.constantFrom(...WRONG_WORDS))), (changes) => {
    const files = { ...RICH_3MF };
    for (const [place, word] of changes) {
      const name = Object.keys(files)[place % 7 === 0 ? 1 : 0];
      const found = [...files[name].matchAll(place % 5 === 0 ? /<[^<]*\/>| \w+="[^"]*"/g : /(?<==")[^"]*/g)];
      const { index, 0: old } = found[place % found.length];
      files[name] = files[name].slice(0, index) + word + files[name].slice(index + old.length);
    }
    return zipOf(files, { isStored: true });
  }));
