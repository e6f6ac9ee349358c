import { describe, expect, test } from 'vitest';
import { createMesh } from '../../src/geometry/mesh.ts';
import { multiply, transformDirection } from '../../src/math/matrix.ts';
import { rotationAbout } from '../../src/math/rotation.ts';
import { cameraOf } from '../../src/picture/aim.ts';
import { orientationOf } from '../../src/scene/orientation.ts';
import { createNode, createScene } from '../../src/scene/scene.ts';
import { nearSide } from '../../src/settings/inspection.ts';
import { parseOptions } from '../../src/settings/library-options.ts';
import { viewOf } from '../../src/settings/options.ts';
import { ttymesh } from '../support/command.ts';

const positions = Float32Array.of(0, 0, 0, 9, 0, 0, 0, 1, 2);
const sliver = createScene(createNode({ mesh: createMesh({ positions, triangles: Uint32Array.of(0, 1, 2) }) }));
const CANVAS = { width: 80, height: 60, pixelAspect: 1 };

describe('--turn', () => {
  test('a quarter turn about z takes +x away from the eye', () => {
    const toward = transformDirection(orientationOf(viewOf(sliver, { view: 'front', up: 'z', turn: 90 })), [1, 0, 0]);
    for (const [i, value] of [0, 0, -1].entries()) expect(toward[i]).toBeCloseTo(value);
  });

  test('is the angle of the spin, also when the model is tilted', () => {
    const tilted = viewOf(sliver, { rotate: [20, -10, 5] });
    const spun = multiply(orientationOf(tilted), rotationAbout('y', 130));
    for (const [i, value] of orientationOf(viewOf(sliver, { rotate: [20, -10, 5], turn: 490 })).entries())
      expect(value).toBeCloseTo(spun[i]);
  });

  test('keeps the size, the middle and the side of a section', () => {
    const [first, ...others] = [0, 45, 200].map((turn) =>
      viewOf(
        sliver,
        parseOptions({ turn }, () => true),
      ),
    );
    const { lens } = cameraOf(sliver, first, CANVAS);
    for (const view of others) {
      expect(cameraOf(sliver, view, CANVAS).lens).toEqual(lens);
      expect(nearSide(view, 'x')).toBe(nearSide(first, 'x'));
    }
  });

  test.each([[[]], [['--position', '0,0,0']]])('turns the picture of the command, with %j', (more) => {
    const draw = (...args) =>
      ttymesh([
        'render',
        '--demo',
        'gear',
        '--view',
        'front',
        '--rotate',
        '0,0,0',
        '--size',
        '20x8',
        '--plain',
        ...more,
        ...args,
      ]).stdout;
    expect(draw('--turn', '40')).toBe(draw('--rotate', '0,40,0', '--fit', 'turn'));
    expect(draw('--turn', '40')).not.toBe(draw('--turn', '0'));
  });
});
