import { expect, test } from 'vitest';
import { matrixOfRows } from '../../src/math/matrix.ts';
import { add, cross, normalize, subtract } from '../../src/math/vector.ts';
import { createMaterial } from '../../src/scene/material.ts';
import { createNode } from '../../src/scene/scene.ts';
import { ILLUMINATIONS, SHADINGS } from '../../src/scene/view.ts';
import { referenceRenderer } from '../support/reference-renderer.ts';
import { attribute, draw, lamp, largestDifference, PLAIN, polygons, range, sceneOf, seeded, sun } from './support.ts';

/** In pixels: corners snap to 1/256 of one, and a back face gives way by two such steps more. */
const SNAPPING = 1 / 64;

const triple = (random, low = -1, high = 1) => range(3).map(() => random(low, high));

function randomLeaf(random, hasVertexMaterials) {
  const faces = range(2).map(() => range(3).map(() => triple(random)));
  const normals = faces.flatMap(([a, b, c]) =>
    range(3).map(() => add(normalize(cross(subtract(b, a), subtract(c, a))), triple(random, -0.3, 0.3))),
  );
  const color = () => triple(random, 0, 1);
  const atVertices = (value) => (hasVertexMaterials ? attribute(normals.map(value)) : undefined);
  const mesh = polygons(faces, {
    origin: triple(random, -0.2, 0.2),
    normals: attribute(normals),
    bodyColors: atVertices(color),
    surfaceColors: atVertices(color),
    specularities: atVertices(() => random()),
    roughnesses: atVertices(() => random(0.02, 0.9)),
  });
  const material = createMaterial({
    bodyColor: color(),
    surfaceColor: color(),
    specularity: random(),
    roughness: random(0.05, 0.9),
    emission: triple(random, 0, random() < 0.3 ? 0.1 : 0),
  });
  return createNode({ mesh, materials: [material] });
}

/** Sheared, unevenly scaled, moved, and mirrored on each axis half of the time. */
function randomParent(random, ...children) {
  const stretch = () => random(0.7, 1.4) * Math.sign(random(-1, 1));
  const rows = range(3).map((row) => range(4).map((k) => (k === row ? stretch() : random(-0.25, 0.25))));
  return createNode({ matrix: matrixOfRows(...rows), children });
}

function randomScene(random) {
  const shared = randomParent(random, randomLeaf(random, true));
  return sceneOf(randomLeaf(random, false), shared, randomParent(random, shared, randomLeaf(random, false)));
}

const CAMERAS = {
  perspective: (random) => ({ eye: random(1.6, 6) }),
  ortho: () => ({ ortho: true }),
  'pan and zoom': (random) => ({ pan: [random(-0.3, 0.3), random(-0.3, 0.3)], zoom: random(1.2, 3) }),
  'an eye among the triangles': (random) => ({ eye: random(0.15, 0.5), zoom: 0.3 }),
};

const combinations = SHADINGS.flatMap((shading) => ILLUMINATIONS.map((illumination) => [shading, illumination]));

test.each(combinations)('%s shading with %s illumination agrees with ray casting', (shading, illumination) => {
  let [compared, excused] = [0, 0];
  for (const [index, [name, camera]] of Object.entries(CAMERAS).entries()) {
    const random = seeded(100 * SHADINGS.indexOf(shading) + 10 * ILLUMINATIONS.indexOf(illumination) + index);
    const scene = randomScene(random);
    const lights = [sun(add(triple(random), [0, 0, 1]), triple(random, 0, 0.8)), sun(triple(random), [0.1, 0.3, 0.2])];
    lights.push(lamp(triple(random, -1.5, 1.5), triple(random, 0, 0.8)));
    const [rotate, ambient] = [triple(random, -180, 180), index % 2 ? random(0, 0.2) : undefined];
    const chosen = { ...PLAIN, shading, illumination, lights, rotate, ambient, ...camera(random) };
    const picture = draw(scene, chosen, { width: 36, height: 26, pixelAspect: index === 1 ? 0.8 : 1 });
    const reference = referenceRenderer(scene, picture.view, picture.lens);

    const differing = picture
      .places()
      .map(([x, y]) => ({ x, y, actual: picture.at(x, y), expected: reference.pixelAt(x, y) }))
      .filter(({ actual, expected }) => !(largestDifference(actual, expected) <= 1));
    expect(differing.filter(({ x, y }) => !reference.isOnEdge(x, y, SNAPPING)).slice(0, 3), name).toEqual([]);
    compared += picture.covered().length;
    excused += differing.length;
  }
  expect(compared).toBeGreaterThan(700);
  expect(excused).toBeLessThan(compared / 100);
});
