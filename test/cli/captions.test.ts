import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pixelCaptions } from '../../src/export/sheet/captions.ts';
import { fittedNames } from '../../src/export/sheet/fitted-names.ts';
import { textWidth } from '../../src/present/label.ts';

test('folders go first, then the extension, then the middle', () => {
  const names = ['a/lid.stl', 'downloads/hinge.obj', 'spool_holder.3mf', 'b/bracket_for_the_motor_left.stl'];
  expect(fittedNames(names, 13, '…')).toEqual(['a/lid.stl', '…/hinge.obj', 'spool_holder', 'brac…tor_left']);
  expect(fittedNames(['spool_holder.3mf', 'spool_holder.stl'], 13, '…')).toEqual(['…l_holder.3mf', '…l_holder.stl']);
});

test('names with one end show where they differ', () => {
  const names = ['gear.obj', 'printer_mk3_extruder_body.stl', 'printer_mk4_extruder_body.stl'];
  expect(fittedNames(names, 15, '…')).toEqual(['gear.obj', '…mk3…ruder_body', '…mk4…ruder_body']);
  const runs = ['a1_long_run_b1', 'a1_long_run_b2', 'a2_long_run_b1'].map((run) => `${run}/mesh.ply`);
  expect(fittedNames([...runs, 'x.obj'], 11, '…')).toEqual(['a1_lo…un_b1', 'a1_lo…un_b2', 'a2_lo…un_b1', 'x.obj']);
});

test('names that a font shows as boxes are numbered', async () => {
  const { lookOf } = await pixelCaptions(1);
  expect(fittedNames(['月球.stl', '太阳.stl', 'a.stl'], 20, '…', lookOf)).toEqual([
    '1:月球.stl',
    '2:太阳.stl',
    'a.stl',
  ]);
});

test('captions fit and never collide', () => {
  const word = fc.constantFrom('a', 'b', '_', '/', '1', '2:', '…', '模', 'extruder', '.stl');
  const names = fc.array(fc.string({ unit: word, minLength: 1, maxLength: 12 }), { minLength: 1, maxLength: 40 });
  const property = fc.property(names, fc.integer({ min: 4, max: 20 }), (paths, width) => {
    const captions = fittedNames(paths, width, '…');
    expect(new Set(captions).size).toBe(paths.length);
    expect(Math.max(...captions.map(textWidth))).toBeLessThanOrEqual(width);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
