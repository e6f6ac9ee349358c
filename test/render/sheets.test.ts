import { expect, test } from 'vitest';
import { scaling, translation } from '../../src/math/matrix.ts';
import { withLooks } from '../../src/scene/parts.ts';
import {
  BLUE,
  box,
  draw,
  GREEN,
  glowing,
  grid,
  node,
  PLAIN,
  polygons,
  RED,
  range,
  sceneOf,
  square,
} from './support.ts';

const single = (faces, material = {}, matrix?) => node(polygons(faces, { isSingleSided: true }), material, matrix);

test.each([90, 180, 220])('a lone sheet bent through %i degrees is whole all through a turn', (degrees) => {
  const faces = grid(24, 2, (column, row) => {
    const angle = ((column / 24 - 0.5) * degrees * Math.PI) / 180;
    return [Math.sin(angle), row - 1, Math.cos(angle)];
  });
  for (const step of range(9)) {
    const view = { ...PLAIN, rotate: [0, 25 * step, 0] };
    expect(draw(sceneOf(single(faces)), view).data).toEqual(draw(sceneOf(node(faces)), view).data);
  }
});

test.each([
  ['single-sided', single],
  ['two-sided', node],
])('a sheet on a %s stand shows from behind', (_, make) => {
  const scene = sceneOf(single([square()]), make(box([0.3, 0.1, 0.3]), {}, translation([0, -1.1, 0])));
  for (const turn of [130, 180, 220]) {
    const view = { ...PLAIN, rotate: [0, turn, 0] };
    expect(draw(scene, view).covered()).toEqual(draw(scene, { ...view, cull: false }).covered());
  }
});

test.each([1, -1])('a wall that hides a solid is culled, with x scaled by %i', (x) => {
  const wall = single([square(1, 1).toReversed()], glowing(BLUE), scaling([x, 1, 1]));
  const scene = sceneOf(wall, single(box([0.2, 0.2, 0.2]), glowing(RED)));
  expect(draw(scene, PLAIN).at(24, 24)).toEqual([255, 0, 0, 255]);
});

test('a painted part keeps its paint under a body color', () => {
  const painted = withLooks(sceneOf(node(box())), [{ color: GREEN }]);
  expect(draw(painted, { bodyColor: RED }).data).toEqual(draw(painted, {}).data);
});

const arc = grid(24, 1, (column, row) => [Math.sin(column / 8 - 1.5), 2 * row - 1, Math.cos(column / 8 - 1.5)]);

test('a curved sheet on a stand shows from behind and above', () => {
  const scene = sceneOf(single(arc), single(box([0.5, 0.05, 0.4]), {}, translation([0, -1.05, 0.7])));
  for (const turn of [140, 180, 220]) {
    const view = { ...PLAIN, view: 'front', rotate: [-30, turn, 0] };
    expect(draw(scene, view).covered()).toEqual(draw(scene, { ...view, cull: false }).covered());
  }
});

test('a curved wall is culled where it hides what stands in its hollow', () => {
  const wall = single(
    arc.map((face) => face.toReversed()),
    glowing(BLUE),
  );
  const scene = sceneOf(wall, single(box([0.2, 0.2, 0.2]), glowing(RED), translation([0, 0, 0.4])));
  expect(draw(scene, PLAIN).at(24, 24)).toEqual([255, 0, 0, 255]);
});
