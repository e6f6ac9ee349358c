import { expect, test } from 'vitest';
import { describeScene } from '../../src/analysis/describe.ts';
import { featureAt } from '../../src/analysis/features/feature-at.ts';
import { wallsOf } from '../../src/analysis/print/walls.ts';
import { finish } from '../../src/base/steps.ts';
import { transformPoint } from '../../src/math/matrix.ts';
import { wordedAnswers } from '../../src/picture/answer-rows.ts';
import { inspectingDrawer } from '../../src/picture/inspect/inspector.ts';
import { stageOf } from '../../src/picture/inspect/stage.ts';
import { assemblyOf } from '../../src/scene/assembly.ts';
import { optionsOf } from '../../src/viewer/in-effect.ts';
import { isPicking } from '../../src/viewer/state.ts';
import { update } from '../../src/viewer/update.ts';
import { drilled, loft, moved, poses, sceneOfTriangles } from '../support/turned-parts.ts';
import { boxes, cube, near, open, press, sceneOf } from './support.ts';

const shotOf = (scene, choices) => optionsOf(open(scene, choices));
const GRID = { width: 80, height: 96, pixelAspect: 1, cells: { columns: 80, rows: 48, unicode: true } };
const labelsOf = (scene, choices) =>
  finish(inspectingDrawer({})([{ name: 'a', scene }], shotOf(scene, choices), GRID)).labels;
const M3 = drilled(6, [1.7, 4], [1.7, 0]);

test('a hexagonal hole is no bore, but is listed and picked as what it is', () => {
  for (const pose of poses(3)) {
    const scene = sceneOfTriangles(moved(M3, pose));
    const center = transformPoint(pose, [0, 0, 2]);
    const facts = describeScene({ scene, format: 'stl', notes: [] }, { bores: true });
    expect(facts).toMatchObject({ bores: [], hexagonalHoles: [{ center: near(center, 3) }] });
    const [{ summary, details }] = wordedAnswers(facts, {});
    expect(summary).toBe('0 round, 1 hexagonal');
    expect(details[0]).toContain('3.4 across corners, 2.944 across flats, 4 deep');
    expect(finish(featureAt(scene, center))).toMatchObject({ isHexagon: true });
  }
  let state = press(open(sceneOfTriangles(M3)), 'ENTER', '.', 'ENTER');
  while (isPicking(state)) state = update(state, { type: 'tick', now: state.now });
  expect(state.notice).toBe('hexagonal hole, corners 3.4, flats 2.944, depth 4');
});

/** A block whose side at x = 0 is broken by a bore of radius 3. The outline is a C, so its ends are strips. */
function brokenBlock(breakthrough, sides) {
  const [center, first] = [3 - breakthrough, Math.acos(1 - breakthrough / 3)];
  const angles = Array.from({ length: sides + 1 }, (_, i) => first + ((2 * Math.PI - 2 * first) * i) / sides);
  const inner = angles.map((angle) => [center - 3 * Math.cos(angle), -3 * Math.sin(angle)]);
  const outer = angles.map((angle, i) => {
    const [x, y] = [-Math.cos(angle), -Math.sin(angle)];
    const reach = i % sides ? Math.min(8 / Math.max(Math.abs(x), Math.abs(y)), x < 0 ? -center / x : 99) : 3;
    return i % sides ? [center + reach * x, reach * y] : inner[i];
  });
  const at = (points, z) => points.map(([x, y]) => [x, y, z]);
  const profiles = angles.map((_, i) => [...at([inner[i], outer[i]], 0), ...at([outer[i], inner[i]], 5)]);
  return loft(profiles.toReversed());
}

test.each([0.001, 0.02, 0.05, 0.1])('a bore that breaks through a side by %d leaves two thin lips', (breakthrough) => {
  const center = 3 - breakthrough;
  // Halfway from the edge to where the sides are 26 degrees apart.
  const halfway = (Math.sqrt(9 - center ** 2) + 3 * Math.sin((26 * Math.PI) / 180)) / 2;
  const thickness = center - Math.sqrt(9 - halfway ** 2);
  for (const pose of poses(1)) {
    const { findings } = finish(wallsOf(sceneOfTriangles(moved(brokenBlock(breakthrough, 96), pose)), 0.4));
    expect(findings.map(({ value }) => value)).toEqual(near([thickness, thickness], 1.5));
  }
});

test('the jaws of a clip are no lips', () => {
  expect(finish(wallsOf(sceneOfTriangles(brokenBlock(0.6, 96)), 0.4)).findings).toEqual([]);
});

test('in an assembly, each cap has a color of its own', () => {
  const block = (x) => ({ name: `${x}.stl`, scene: sceneOf(boxes({ min: [x, 0, 0], max: [x + 1, 1, 1] })) });
  const { scene } = assemblyOf([block(0), block(2)]);
  const shot = shotOf(scene, { section: { axis: 'z', position: 50, isPercent: true } });
  const caps = finish(stageOf(scene).set(scene, shot)).drawn.root.children.filter(({ mesh }) => mesh.isProp);
  expect(new Set(caps.map(({ materials }) => materials[0].bodyColor.join())).size).toBe(2);
});

test('with four views, the legend is over the free one', () => {
  const labels = labelsOf(sceneOfTriangles(M3), { views: '4', bores: true });
  expect(labels.find(({ text }) => text.includes('1 x hex 3.4')).column).toBeGreaterThanOrEqual(40);
});

test('listing the bodies as parts does not change the facts', () => {
  const scene = sceneOf(boxes(cube(1), { min: [3, 3, 3], max: [4, 4, 4] }));
  const facts = labelsOf(scene, { facts: true });
  expect(labelsOf(scene, { facts: true, parts: true }).slice(0, facts.length)).toEqual(facts);
});

test('a double click on the settings panel says nothing', () => {
  const panel = press(open(sceneOf(boxes(cube(1)))), 'TAB');
  expect(update(panel, { type: 'click', column: 60, row: 5, isDouble: true }).notice).toBeUndefined();
});
