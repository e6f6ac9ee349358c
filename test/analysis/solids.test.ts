import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { factsOf } from '../../src/analysis/facts.ts';
import { BoxTree } from '../../src/analysis/spatial/box-tree.ts';
import { topologyOf } from '../../src/analysis/topology/topology.ts';
import { windingNumbers } from '../../src/analysis/topology/winding.ts';
import { inOrder, scaling, transformPoint, translation } from '../../src/math/matrix.ts';
import { rotationOfAngles } from '../../src/math/rotation.ts';
import { faultsOf } from '../../src/picture/verdict.ts';
import { createScene } from '../../src/scene/scene.ts';
import { read } from '../support/models.ts';
import { alone, cube, meshOf, objOf, placed, together, turned } from '../support/solids.ts';

const near = (volume) => expect.closeTo(volume, 3);
const faults = (topology) => faultsOf({ ...topology, notes: [] });
const moved = (triangles, matrix) => triangles.map((t) => t.map((point) => transformPoint(matrix, point)));
const SKEW = inOrder(rotationOfAngles([17, 43, 71]), translation([3, -2, 5]));
/** The same cube, with the other diagonal on every side. */
const otherCube = (at) => turned(cube().map((t) => t.map((p) => p.map((v, k) => at[k] + (k === 1 ? 1 - v : v)))));

/** Each solid has vertices of its own. */
function indexedObj(...solids) {
  let first = 1;
  return solids
    .map((triangles) => {
      const points = [...new Set(triangles.flat().map((point) => point.join(' ')))];
      const faces = triangles.map((t) => `f ${t.map((point) => first + points.indexOf(point.join(' '))).join(' ')}\n`);
      first += points.length;
      return points.map((point) => `v ${point}\n`).join('') + faces.join('');
    })
    .join('');
}

describe('solids that touch', () => {
  test.each([
    ['along an edge', cube([1, 1, 0]), 1],
    ['face to face', cube([1, 0, 0]), 5],
    ['with other diagonals', otherCube([1, 0, 0]), 4],
  ])('%s', async (_, other, nonManifoldEdges) => {
    const whole = { volume: near(2), bodies: 2, cavities: 0, insideOutBodies: 0, closed: true };
    const indexed = topologyOf((await read(indexedObj(cube(), other), '.obj')).scene);
    expect(indexed).toMatchObject({ ...whole, watertight: true, mayOverlap: false, defects: { nonManifoldEdges: 0 } });
    for (const loose of [alone([...cube(), ...other]), alone(moved([...other, ...cube()], SKEW))]) {
      expect(loose).toMatchObject({ ...whole, watertight: false, defects: { nonManifoldEdges } });
      expect(faults(loose)).toEqual([]);
    }
    const mixed = alone([...cube(), ...turned(other)]);
    expect(faults(mixed)).toContain('1 of 2 bodies inside out');
  });

  test('any set of voxels has its count for a volume, in any order and split among meshes', () => {
    const cells = fc.uniqueArray(fc.nat(26), { minLength: 1 });
    const property = fc.property(cells, fc.nat(), fc.nat(40), (chosen, seed, cut) => {
      const voxels = chosen.flatMap((i) => cube([i % 3, Math.floor(i / 3) % 3, Math.floor(i / 9)]));
      const order = voxels.map((triangle, i) => [Math.sin(seed + i * i), triangle]).sort((a, b) => a[0] - b[0]);
      const soup = moved(
        order.map(([, triangle]) => triangle),
        SKEW,
      );
      expect(alone(soup)).toMatchObject({ volume: near(chosen.length), bodies: chosen.length, insideOutBodies: 0 });
      const split = together(placed(meshOf(soup.slice(0, cut))), placed(meshOf(soup.slice(cut))));
      expect(split).toMatchObject({ volume: near(chosen.length), insideOutBodies: 0 });
    });
    fc.assert(property, { seed: 14, numRuns: 60 });
  });

  test('groups that cut across them flip nothing', async () => {
    const [a, b] = [cube(), cube([1, 1, 0])];
    const walls = [...a.slice(2, 4), ...b.slice(0, 2)];
    const text = `g walls\n${objOf(walls)}g rest\n${objOf([...a, ...b].filter((t) => !walls.includes(t)))}`;
    expect(topologyOf((await read(text, '.obj')).scene)).toMatchObject({ volume: near(2), bodies: 2 });
  });

  test('a single wall between them is a fault', () => {
    const found = alone([...cube(), ...cube([1, 0, 0]).slice(2)]);
    expect(found).toMatchObject({ volume: null, closed: false });
    expect(faults(found)).toEqual(['4 non-manifold edges']);
  });

  test('a surface with every face twice has no thickness', () => {
    for (const sheet of [cube(), cube().slice(0, 6)])
      expect(faults(alone([...sheet, ...turned(sheet)]))).toContain('no thickness');
  });

  test('a flap that rounding has bent is no body, whichever way it is bent', () => {
    for (const bend of [1e-7, -1e-7]) {
      const [a, b, c, d] = [
        [0, 0, 0],
        [10, 0, 0],
        [10, -0.01, bend],
        [0, -0.01, 0],
      ];
      const flap = [
        [a, b, c],
        [a, c, d],
        [b, a, d],
        [b, d, c],
      ];
      expect(alone([...cube([0, 0, 0], 10), ...flap])).toMatchObject({ bodies: 1, insideOutBodies: 0 });
    }
  });
});

describe('cavities', () => {
  const block = cube([0, 0, 0], 4);
  /** A cube of side 4 with a corner of side 2 taken out. */
  const notched = (() => {
    const all = [0, 1, 2, 3, 4, 5, 6].flatMap((i) =>
      cube(
        [i & 1, (i >> 1) & 1, i >> 2].map((v) => 2 * v),
        2,
      ),
    );
    const keyOf = (triangle) => triangle.map(String).sort().join(' ');
    return all.filter((triangle) => !all.some((other) => other !== triangle && keyOf(other) === keyOf(triangle)));
  })();

  test.each([
    ['free', [block, turned(cube([1, 1, 1]))], 63, 1, 0],
    ['against a wall', [block, turned(cube([0, 1, 1]))], 63, 1, 0],
    ['in a corner', [block, turned(cube([3, 3, 3]))], 63, 1, 0],
    ['with an island', [block, turned(cube([1, 1, 1], 2)), cube([1.5, 1.5, 1.5])], 57, 1, 0],
    ['with an island that is inside out', [block, turned(cube([1, 1, 1], 2)), turned(cube([1.5, 1.5, 1.5]))], 57, 1, 1],
    ['of a body that is inside out', [turned(block), cube([1, 1, 1])], 63, 1, 1],
    ['in one arm', [notched, turned(cube([0.5, 0.5, 2.5]))], 55, 1, 0],
    ['not in the notch', [notched, turned(cube([2.5, 2.5, 2.5]))], 57, 0, 1],
    ['not against the walls of the notch', [notched, turned(cube([2, 2.5, 2]))], 57, 0, 1],
    ['not with a corner in the notch', [notched, turned(cube([1.25, 1.25, 1.25]))], 57, 0, 1],
    ['not through a wall', [block, turned(cube([3.1, 1, 1]))], 65, 0, 1],
    ['not if it faces outward', [block, cube([1, 1, 1])], 65, 0, 0],
  ])('%s', (_, shells, volume, cavities, insideOutBodies) => {
    const expected = { volume: near(volume), bodies: shells.length, cavities, insideOutBodies };
    expect(alone(shells.flat())).toMatchObject(expected);
    expect(alone(moved(shells.toReversed().flat(), SKEW))).toMatchObject(expected);
    const mirror = inOrder(scaling([-1, 1, 1]), SKEW);
    expect(together(...shells.map((shell) => placed(meshOf(shell), mirror)))).toMatchObject(expected);
  });

  test('in a body that is a half and its mirror image', () => {
    const half = meshOf(block.slice(2));
    const cavity = placed(meshOf(turned(cube([-0.5, 1, 1]))));
    expect(together(placed(half), placed(half, scaling([-1, 1, 1])), cavity)).toMatchObject({ volume: near(127) });
  });

  test('thousands, side by side or one within another', () => {
    const [solid, hollow] = [cube([-1, -1, -1], 2), turned(cube([-1, -1, -1], 2))].map(meshOf);
    const pairs = Array.from({ length: 1500 }, (_, i) => translation([3 * (i % 40), 3 * Math.floor(i / 40), 0]));
    const half = scaling([0.5, 0.5, 0.5]);
    expect(together(...pairs.flatMap((at) => [placed(solid, at), placed(hollow, inOrder(half, at))]))).toMatchObject({
      volume: near(7 * 1500),
      cavities: 1500,
    });
    const onion = Array.from({ length: 2000 }, (_, i) =>
      placed(i % 2 ? solid : hollow, scaling([i + 1, i + 1, i + 1])),
    );
    expect(together(...onion)).toMatchObject({ cavities: 1000, insideOutBodies: 0 });
  });
});

test('a volume that may count space twice is marked', () => {
  expect(alone([...cube(), ...cube([0.5, 0.5, 0.5])])).toMatchObject({ volume: near(2), mayOverlap: true });
  expect(alone([...cube(), ...cube()])).toMatchObject({ volume: near(2), mayOverlap: true });
  expect(alone([...cube([0, 0, 0], 3), ...turned(cube([1, 1, 1])), ...cube([3, 1, 1])]).mayOverlap).toBe(false);
});

test.each([
  [[1, 1, 1], 6],
  [[-2, 2, 2], 24],
  [[1, 2, 3], 22],
])('a cube that is scaled by %j has an area of %d', (sides, area) => {
  const scene = createScene(placed(meshOf(cube()), inOrder(scaling(sides), SKEW)));
  expect(factsOf({ scene, format: '', notes: [] }).area).toBeCloseTo(area, 10);
});

test('a line through an edge or a corner crosses a surface once', () => {
  const points = [
    [1, 1, 1],
    [1, 1, -1],
    [1, 1, 3],
    [0.5, 0.5, 0.1],
    [3, 0, 1],
  ];
  const forEachTriangle = (visit) => cube([0, 0, 0], 2).map((t) => visit(Float64Array.from(t.flat())));
  expect([...windingNumbers(Float64Array.from(points.flat()), forEachTriangle)]).toEqual([1, 0, 0, 1, 0]);
});

test('the tree finds the boxes that comparing all does, and not those that were removed', () => {
  const box = fc.array(fc.nat(6), { minLength: 6, maxLength: 6 }).map((n) => n.map((v, i) => v + (n[i - 3] ?? 0)));
  const property = fc.property(fc.array(box, { size: 'medium' }), fc.array(box), (boxes, regions) => {
    const tree = new BoxTree(Float64Array.from(boxes.flat()));
    let left = [...boxes.keys()];
    for (const region of regions) {
      const found = [];
      tree.search(Float64Array.from(region), (i) => {
        found.push(i);
        if (i % 4 > 0) tree.remove(i);
      });
      const meets = (i) => [0, 1, 2].every((k) => boxes[i][k] <= region[k + 3] && region[k] <= boxes[i][k + 3]);
      expect(found.sort((a, b) => a - b)).toEqual(left.filter(meets));
      left = left.filter((i) => !meets(i) || i % 4 === 0);
    }
  });
  fc.assert(property, { seed: 3, numRuns: 50 });
});
