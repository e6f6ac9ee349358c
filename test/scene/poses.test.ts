import { expect, test } from 'vitest';
import { largestJointScale } from '../../src/detail/pose-signatures.ts';
import { createMesh } from '../../src/geometry/mesh.ts';
import { identity, inOrder, scaling, translation } from '../../src/math/matrix.ts';
import { rotationOfAngles } from '../../src/math/rotation.ts';
import { DEFAULT_POSE, momentsOfClip } from '../../src/scene/keyframes.ts';
import { createNode, createScene } from '../../src/scene/scene.ts';
import { sceneBounds } from '../../src/scene/world-points.ts';

/** It goes evenly from one list to another in the first clip's one second. */
const ramp = (from, to) => ({
  value: from,
  tracks: [{ times: [0, 1], values: [...from, ...to], interpolation: 'linear' }],
});
const jointOf = (bone) => ({ bone: { matrix: identity(), ...bone }, inverseBind: identity() });

test.each([20, 150])('the bounds of a clip hold the poses of a sheet of %i² vertices', (side) => {
  // A unit square. A joint lifts its right half by 3, and a morph lowers its left half by 2.
  const places = Array.from({ length: side ** 2 }, (_, i) => [i % side, Math.floor(i / side), 0]);
  const isRight = places.map(([column]) => column >= side / 2);
  const mesh = createMesh({
    positions: Float32Array.from(places.flat(), (value) => value / (side - 1)),
    points: Uint32Array.from(places.keys()),
  });
  const skin = {
    joints: [jointOf({}), jointOf({ motion: [{ kind: 'translate', ...ramp([0, 0, 0], [0, 0, 3]) }] })],
    influences: Uint32Array.from(isRight),
    weights: new Float32Array(side ** 2).fill(1),
  };
  const lowered = Float32Array.from(isRight.flatMap((right) => [0, 0, right ? 0 : -2]));
  const morph = { targets: [{ positions: lowered }], weights: ramp([0], [1]) };
  const scene = createScene(createNode({ mesh, deformation: { skin, morph } }), { clips: [{ name: '', duration: 1 }] });

  const { min, max } = sceneBounds(scene, momentsOfClip(0, 1));
  expect([...min, ...max]).toEqual([0, 0, -2, 1, 1, 3].map((value) => expect.closeTo(value, 1)));
});

test("a skin's growth is the largest scale among its joints at that moment", () => {
  const turned = jointOf({
    matrix: inOrder(scaling([2, 2, 2]), rotationOfAngles([10, 20, 30]), translation([9, 9, 9])),
  });
  const swelling = jointOf({ motion: [{ kind: 'scale', ...ramp([1, 1, 1], [1, 5, 1]) }] });
  const skin = { joints: [turned, swelling, jointOf({})] };
  expect(largestJointScale({ skin }, DEFAULT_POSE)).toBeCloseTo(2);
  expect(largestJointScale({ skin }, { clip: 0, time: 0.5 })).toBeCloseTo(3);
  expect(
    largestJointScale({ skin: { joints: [jointOf({ matrix: scaling([0.25, 0.25, 0.25]) })] } }, DEFAULT_POSE),
  ).toBe(0.25);
  expect(largestJointScale({}, DEFAULT_POSE)).toBe(1);
});
