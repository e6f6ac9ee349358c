import { expect, test } from 'vitest';
import { determinant, transformDirection } from '../../src/math/matrix.ts';
import { orientationOf, turnAboutScreen, turnAboutUp } from '../../src/scene/orientation.ts';
import { createScene } from '../../src/scene/scene.ts';
import { DEFAULT_VIEW, resolveView, UP_AXES, VIEW_NAMES } from '../../src/scene/view.ts';
import { box, largestDifference, node, range, sceneOf, seeded, segments, square } from '../render/support.ts';
import { rotate } from '../support/reference-renderer.ts';

const viewOf = (chosen) => ({ ...DEFAULT_VIEW, ...chosen });
const onScreen = (view, direction) => transformDirection(orientationOf(view), direction);
const axisNamed = (name) => ['x', 'y', 'z'].map((axis) => (name === axis ? 1 : name === `-${axis}` ? -1 : 0));
const AXES = ['x', 'y', 'z'].map(axisNamed);

test.each(UP_AXES)('with %s up, that axis points up the screen, and no view mirrors', (up) => {
  expect(largestDifference(onScreen(viewOf({ up, view: 'front' }), axisNamed(up)), [0, 1, 0])).toBe(0);
  for (const view of VIEW_NAMES) expect(determinant(orientationOf(viewOf({ up, view })))).toBeCloseTo(1, 12);
});

test.each([
  ['y', 'front', 'z', 'y'],
  ['y', 'back', '-z', 'y'],
  ['y', 'left', '-x', 'y'],
  ['y', 'right', 'x', 'y'],
  ['y', 'top', 'y', '-z'],
  ['y', 'bottom', '-y', 'z'],
  ['z', 'front', '-y', 'z'],
  ['z', 'right', 'x', 'z'],
  ['z', 'top', 'z', 'y'],
])('with %s up, the %s view has %s toward the eye and %s at the top', (up, view, toward, top) => {
  expect(largestDifference(onScreen(viewOf({ up, view }), axisNamed(toward)), [0, 0, 1])).toBe(0);
  expect(largestDifference(onScreen(viewOf({ up, view }), axisNamed(top)), [0, 1, 0])).toBe(0);
});

test('thousands of turns about the screen neither drift nor lock', () => {
  const random = seeded(2);
  // At y = 90, plain Euler angles would have lost an axis.
  let view = viewOf({ rotate: [0, 90, 0] });
  let expected = AXES.map((axis) => onScreen(view, axis));
  for (let turn = 0; turn < 2000; turn++) {
    const [k, degrees] = [Math.floor(random(0, 3)), turn < 200 ? 90 : random(-20, 20)];
    view = { ...view, rotate: turnAboutScreen(view, 'xyz'[k], degrees) };
    expected = expected.map((axis) =>
      rotate(
        axis,
        range(3).map((i) => (i === k ? degrees : 0)),
      ),
    );
  }
  expect(
    largestDifference(
      AXES.flatMap((axis) => onScreen(view, axis)),
      expected.flat(),
    ),
  ).toBeLessThan(1e-9);
});

test.each(VIEW_NAMES)('in the %s view, a spin turns the model about its own up axis', (name) => {
  const start = viewOf({ view: name, up: 'z', rotate: [20, -50, 10] });
  const view = range(100).reduce((turned) => ({ ...turned, rotate: turnAboutUp(turned, 0.7) }), start);
  for (const axis of AXES) {
    expect(largestDifference(onScreen(view, axis), onScreen(start, rotate(axis, [0, 0, 70])))).toBeLessThan(1e-9);
  }
});

test('the user outranks the file, and the file the defaults', () => {
  const scene = createScene(node(box()), { view: { up: 'z', zoom: 2 } });
  expect(resolveView(scene, { zoom: 3 })).toMatchObject({ up: 'z', zoom: 3, view: 'iso' });
});

test('the default view shows the front, the top and the right of a cube, upright', () => {
  const view = resolveView(sceneOf(node(box())), {});
  for (const axis of AXES) expect(onScreen(view, axis)[2]).toBeGreaterThan(0.3);
  expect(onScreen(view, [0, 1, 0])[0]).toBeCloseTo(0, 12);
});

test('the default view sees no sheet from its edge, and no rod from its end', () => {
  const random = seeded(3);
  for (const angles of range(200).map(() => range(3).map(() => random(0, 360)))) {
    const axis = rotate([0, 0, 1], angles);
    const sheet = sceneOf(node([square().map((corner) => rotate(corner, angles))]));
    const rod = sceneOf(node(segments([[0, 0, 0], axis])));
    expect(Math.abs(onScreen(resolveView(sheet, {}), axis)[2])).toBeGreaterThan(0.15);
    expect(Math.abs(onScreen(resolveView(rod, {}), axis)[2])).toBeLessThan(0.9);
  }
});
