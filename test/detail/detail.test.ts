import { describe, expect, test } from 'vitest';
import { finish, STEP_LENGTH } from '../../src/base/steps.ts';
import { LevelsOfDetail } from '../../src/detail/details.ts';
import { sketchOfCloud, sketchOfSurface } from '../../src/detail/simplify/sketch.ts';
import { sequence } from '../../src/geometry/arrays.ts';
import { edgeRings } from '../../src/geometry/corners.ts';
import { createMesh } from '../../src/geometry/mesh.ts';
import { shadingNormals } from '../../src/geometry/normals.ts';
import { sparseNormals } from '../../src/geometry/sparse-normals.ts';
import { firstAtSamePosition } from '../../src/geometry/weld.ts';
import { identity, scaling, translation } from '../../src/math/matrix.ts';
import { rotationOfAngles } from '../../src/math/rotation.ts';
import { smoothstep } from '../../src/math/scalar.ts';
import { createFrame } from '../../src/render/frame.ts';
import { InstanceList } from '../../src/render/instance-list.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { Selection } from '../../src/render/selection/select.ts';
import { STYLE_TABLE } from '../../src/render/styles.ts';
import { DEFAULT_POSE } from '../../src/scene/keyframes.ts';
import { createMaterial } from '../../src/scene/material.ts';
import { createNode } from '../../src/scene/scene.ts';
import { resolveView } from '../../src/scene/view.ts';
import {
  attribute,
  BLACK,
  BLUE,
  box,
  dots,
  GREEN,
  glowing,
  grid,
  node,
  polygons,
  RED,
  range,
  sceneOf,
  seeded,
  sphere,
  square,
} from '../render/support.ts';

const CANVAS = { width: 120, height: 60, pixelAspect: 1 };
const MOVING = { isMoving: true };

const bumpy = (rings) =>
  sphere(rings).map((face) => face.map(([x, y, z]) => [x, y, z].map((k) => k * (1 + 0.1 * Math.sin(5 * x + 3 * y)))));
/** Unwelded, and large enough to be simplified in several blocks. */
const BALL = polygons(bumpy(72));
const details = new LevelsOfDetail();

function psnr(one, other) {
  const squares = one.reduce((sum, value, i) => (i % 4 === 3 ? sum : sum + (value - other[i]) ** 2), 0);
  return 10 * Math.log10(255 ** 2 / (squares / (one.length * 0.75)));
}

/** A moving frame once all the levels that it asks for are built, and the same at full detail. */
async function compare(scene, chosen = {}) {
  const view = resolveView(scene, { background: BLACK, ...chosen });
  const renderer = new Renderer(details);
  for (let round = 0; round < 3; round++) {
    renderer.render(scene, view, CANVAS, MOVING);
    await details.build();
  }
  const { data } = renderer.render(scene, view, CANVAS, MOVING);
  const { data: full } = new Renderer().render(scene, view, CANVAS, MOVING);
  const drawn = renderer.selection.seen.meshes.reduce((sum, m) => sum + m.triangles.length / 3 + m.points.length, 0);
  return { data, full, drawn, decibels: psnr(data, full), renderer, view };
}

describe('a moving frame', () => {
  test.each([{}, { ground: true }, { zoom: 3 }, { ortho: true, rotate: [40, 100, 0] }])(
    'is within 35 dB of the full one, from a fraction of the triangles: %o',
    async (chosen) => {
      const { drawn, decibels } = await compare(sceneOf(node(BALL)), chosen);
      expect(drawn).toBeLessThan(BALL.triangles.length / 3 / 3);
      expect(decibels).toBeGreaterThan(35);
    },
  );

  test('draws only the pieces on screen when zoomed in', async () => {
    const { drawn, decibels } = await compare(sceneOf(node(BALL)), { zoom: 200 });
    expect(drawn).toBeLessThan(BALL.triangles.length / 3);
    expect(decibels).toBeGreaterThan(45);
  });

  test('keeps the colors of parts and faces, and the material where a face has none', async () => {
    const faces = grid(48, 48, (x, y) => [x, y, 0]);
    const { parts, triangles } = polygons(faces);
    const half = triangles.length / 6;
    const mesh = polygons(faces, {
      parts: [0, 1].map((i) => ({ ...parts[0], material: i, triangles: { start: i * half, end: (i + 1) * half } })),
      bodyColors: {
        ...attribute([GREEN, [1, 1, 0]]),
        indices: triangles.map((_, corner) => [0, 1, 0xffff_ffff][Math.floor(((corner / 6) % 48) / 16)]),
      },
    });
    const materials = [RED, BLUE].map((bodyColor) => createMaterial({ bodyColor }));
    const { drawn, decibels } = await compare(sceneOf(createNode({ mesh, materials })));
    expect(drawn).toBeLessThan(100);
    expect(decibels).toBeGreaterThan(35);
  });

  test('keeps a swarm of crumbs, though each is too small to see', async () => {
    const random = seeded(1);
    const crumbs = range(300).flatMap(() => box([0.008, 0.008, 0.008], [random(-1, 1), random(-1, 1), random(-1, 1)]));
    const { data, full } = await compare(sceneOf(node(crumbs, glowing(RED))));
    const lit = (pixels) => pixels.filter((value, i) => i % 4 === 0 && value > 0).length;
    expect(lit(data)).toBeGreaterThan(0.8 * lit(full));
  });

  test('is finer where there is much outline, as in a swarm of small parts', async () => {
    const [ball, random] = [polygons(sphere(12)), seeded(5)];
    const swarm = range(150).map(() => node(ball, {}, translation([random(0, 30), random(0, 15), random(0, 15)])));
    expect((await compare(sceneOf(...swarm))).decibels).toBeGreaterThan(35);
  });

  test('of a rod of slivers, which no block holds whole, needs few of them', async () => {
    const rim = (i, y) => [Math.cos((i * Math.PI) / 3e4), y, Math.sin((i * Math.PI) / 3e4)];
    const slivers = range(6000).flatMap((i) => [
      [rim(i, -1), rim(i, 1), rim(i + 1, 1), rim(i + 1, -1)],
      [[0, 1, 0], rim(i + 1, 1), rim(i, 1)],
    ]);
    const { drawn, decibels } = await compare(sceneOf(node(slivers)));
    expect(drawn).toBeLessThan(500);
    expect(decibels).toBeGreaterThan(35);
  });

  test('of a crowd, drawn from near to far, looks the same', async () => {
    const [cube, random] = [polygons(box()), seeded(4)];
    const crowd = range(400).map(() => node(cube, {}, translation([random(0, 9), random(0, 9), random(0, 9)])));
    const { data, full, renderer } = await compare(sceneOf(...crowd));
    expect(renderer.selection.seen.isCrowd).toBe(true);
    expect(psnr(data, full)).toBeGreaterThan(50);
  });

  test('has the outline of a dense wire model, and no edges of its own', async () => {
    const { data, drawn } = await compare(sceneOf(node(BALL)), { style: 'wire', zoom: 0.8, view: 'front' });
    const row = range(CANVAS.width).map((x) => data[(30 * CANVAS.width + x) * 4]);
    expect(drawn).toBeLessThan(BALL.triangles.length / 3 / 3);
    expect(Math.max(...row.slice(45, 75))).toBe(0);
    expect(Math.min(Math.max(...row.slice(0, 45)), Math.max(...row.slice(75)))).toBeGreaterThan(50);
  });

  test('has the true edges where they can be made out', async () => {
    const { data, full } = await compare(sceneOf(node(BALL)), { style: 'wire', zoom: 4 });
    expect(data).toEqual(full);
  });

  test('of a huge mesh, zoomed in, has the true edges from only the pieces on screen', async () => {
    const side = 320;
    const sheet = createMesh({
      positions: new Float32Array(3 * (side + 1) ** 2).map((_, at) => {
        const vertex = Math.floor(at / 3);
        return [vertex % (side + 1), Math.floor(vertex / (side + 1)), 0][at % 3];
      }),
      triangles: new Uint32Array(6 * side ** 2).map((_, at) => {
        const quad = Math.floor(at / 6);
        return quad + Math.floor(quad / side) + [0, 1, side + 2, 0, side + 2, side + 1][at % 6];
      }),
      diagonals: new Uint8Array(2 * side ** 2).map((_, triangle) => (triangle % 2 ? 0b001 : 0b100)),
    });
    const { drawn, decibels } = await compare(sceneOf(node(sheet)), { style: 'wire', view: 'front', zoom: 25 });
    expect(drawn).toBeLessThan(side ** 2 / 2);
    expect(decibels).toBeGreaterThan(45);
  });

  test('thins a cloud without opening holes', async () => {
    const random = seeded(2);
    const cloud = dots(range(150_000).map(() => [random(-1, 1), random(-1, 1), 0]));
    const { data, drawn } = await compare(sceneOf(node(cloud)), { view: 'front', background: undefined, zoom: 0.7 });
    expect(drawn).toBeLessThanOrEqual(50_000);
    const alphas = range(900).map((i) => data[((15 + Math.floor(i / 30)) * CANVAS.width + 45 + (i % 30)) * 4 + 3]);
    expect(Math.min(...alphas)).toBe(255);
  });
});

describe('a moving frame of a deformed mesh', () => {
  // Straight at rest, so that its shape alone gives no reason to keep the vertices along it.
  const tube = createMesh({
    positions: Float32Array.from(
      range(201 * 32).flatMap((i) => {
        const angle = ((i % 32) * Math.PI) / 16;
        return [Math.floor(i / 32) / 100 - 1, 0.2 * Math.cos(angle), 0.2 * Math.sin(angle)];
      }),
    ),
    triangles: Uint32Array.from(
      range(200 * 32).flatMap((a) => {
        const b = a - (a % 32) + ((a + 1) % 32);
        return [a, b, b + 32, a, b + 32, a + 32];
      }),
    ),
  });
  const withNormals = { ...tube, normals: { values: tube.positions.map((value, at) => (at % 3 ? 5 * value : 0)) } };
  const along = range(201 * 32).map((i) => tube.positions[i * 3]);
  const skin = {
    joints: [identity(), rotationOfAngles([0, 0, 70])].map((matrix) => ({ bone: { matrix }, inverseBind: identity() })),
    influences: Uint32Array.from(along.flatMap(() => [0, 1])),
    weights: Float32Array.from(along.flatMap((x) => [1 - smoothstep(-0.3, 0.3, x), smoothstep(-0.3, 0.3, x)])),
  };
  const wave = Float32Array.from(along.flatMap((x) => [0, 0.15 * Math.sin(4 * x), 0]));
  const morph = { targets: [{ positions: wave }], weights: { value: [1] } };

  test.each([
    ['skin', withNormals, { skin }],
    ['morph without normals', tube, { morph }],
    ['morph and skin', withNormals, { morph, skin }],
  ])('bends as the full one does, from a fraction of the triangles: %s', async (_, mesh, deformation) => {
    const scene = sceneOf(createNode({ ...node(mesh), deformation }));
    const { drawn, decibels } = await compare(scene, { view: 'front' });
    expect(drawn).toBeLessThan(tube.triangles.length / 3 / 5);
    expect(decibels).toBeGreaterThan(35);
  });

  test('is as fine when its joints enlarge it, as those of a rig in other units do', async () => {
    const tiny = { ...withNormals, positions: tube.positions.map((value) => value / 64) };
    const joints = skin.joints.map(({ bone }) => ({ bone, inverseBind: scaling([64, 64, 64]) }));
    const scene = sceneOf(createNode({ ...node(tiny), deformation: { skin: { ...skin, joints } } }));
    const { drawn, decibels } = await compare(scene, { view: 'front' });
    expect(drawn).toBeLessThan(tube.triangles.length / 3 / 5);
    expect(decibels).toBeGreaterThan(35);
  });
});

test('every level of a closed surface is closed', async () => {
  await compare(sceneOf(node(BALL)));
  const { list } = details.levelsOf(BALL);
  expect(list.length).toBeGreaterThan(8);
  for (const { pieces } of list.filter(({ error }) => error > 0)) {
    const corners = pieces.flatMap(({ mesh }) =>
      [...mesh.triangles].flatMap((vertex) => [...mesh.positions.subarray(vertex * 3, vertex * 3 + 3)]),
    );
    const triangles = Uint32Array.from(range(corners.length / 3));
    const rings = edgeRings(triangles, firstAtSamePosition(Float32Array.from(corners)));
    expect(rings.filter((twin, edge) => twin === edge)).toHaveLength(0);
  }
});

test('stills and plain frames are exact, also after a frame that was dropped halfway', async () => {
  const scene = sceneOf(node(BALL), node(BALL, {}, translation([2, 0, 0])));
  const { renderer, view } = await compare(scene);
  for (const [chosen, options] of [[{}], [{ style: 'edges' }], [{ plain: true }, MOVING]]) {
    const exact = new Renderer().render(scene, { ...view, ...chosen }, CANVAS, options).data;
    for (const steps of [1, 4]) {
      const dropped = renderer.renderInSteps(scene, { ...view, ...chosen, rotate: [50, 0, 0] }, CANVAS);
      for (let i = 0; i < steps; i++) dropped.next();
      expect(renderer.render(scene, { ...view, ...chosen }, CANVAS, options).data).toEqual(exact);
    }
  }
});

test('a frame that is dropped after any step leaves no dots in the next', () => {
  const random = seeded(6);
  const cloud = sceneOf(node(dots(range(STEP_LENGTH + 1).map(() => [random(-1, 1), random(-1, 1), 0]))));
  const pair = sceneOf(
    node(
      dots([
        [-1, -1, 0],
        [1, 1, 0],
      ]),
    ),
  );
  const start = (renderer, scene) =>
    renderer.renderInSteps(scene, resolveView(scene, { view: 'front' }), CANVAS, MOVING);
  const inked = ({ data }) => data.filter((alpha, i) => i % 4 === 3 && alpha > 0).length;
  const [renderer, exact] = [new Renderer(), inked(finish(start(new Renderer(), pair)))];
  const stepCount = [...start(renderer, cloud)].length;
  expect(Math.min(stepCount, exact)).toBeGreaterThan(0);
  for (let steps = 1; steps <= stepCount; steps++) {
    const dropped = start(renderer, cloud);
    for (let i = 0; i < steps; i++) dropped.next();
    expect(inked(finish(start(renderer, pair)))).toBe(exact);
  }
});

test('a mesh with too many vertices to measure is drawn and casts its shadow, wherever it lies', () => {
  const count = 2_100_000;
  const corners = square(1, 0, 500, -300);
  const positions = new Float32Array(3 * count);
  positions.set(corners.slice(0, 3).flat());
  for (let filled = 9; filled < positions.length; filled *= 2) positions.copyWithin(filled, 0, filled);
  const [huge, inView, offScreen] = [
    createMesh({ positions, triangles: sequence(count) }),
    polygons([corners]),
    polygons([square()]),
  ];
  const framed = sceneOf(node(inView));
  const frame = createFrame(framed, resolveView(framed, { view: 'front', zoom: 2 }), CANVAS, MOVING);
  const [instances, selection] = [new InstanceList(), new Selection(undefined)];
  instances.collect(sceneOf(node(huge), node(inView), node(offScreen)), DEFAULT_POSE);
  selection.choose(instances, frame, STYLE_TABLE[frame.view.style], true);
  for (const { meshes } of [selection.seen, selection.casters]) {
    expect(meshes.map((mesh) => mesh.positions.length / 3)).toEqual([count, 4]);
  }
});

test('what is off screen still casts its shadow', () => {
  const [floor, blocker] = [square(2), square(0.3, 1, -1.5)];
  const chosen = { view: 'front', zoom: 6, lights: [{ kind: 'directional', vector: [-1.5, 0, 1], color: [1, 1, 1] }] };
  const draw = (scene, more) => new Renderer().render(scene, resolveView(scene, { ...chosen, ...more }), CANVAS).data;
  const apart = draw(sceneOf(node([floor]), node([blocker])));
  expect(apart).toEqual(draw(sceneOf(node([floor, blocker]))));
  expect(apart).not.toEqual(draw(sceneOf(node([floor, blocker])), { shadows: false }));
});

test('cancelled levels are built anew when they are next asked for', async () => {
  const [own, mesh] = [new LevelsOfDetail(), polygons(sphere(12))];
  own.levelsOf(mesh);
  const first = own.levelsOf(mesh);
  const building = own.build();
  own.cancel();
  await building;
  expect(first.list).toEqual([]);
  const second = own.levelsOf(mesh);
  await own.build();
  expect(second.list.length).toBeGreaterThan(2);
});

test('a mesh that has gone from the picture before its turn gets no levels', async () => {
  const own = new LevelsOfDetail();
  const [passing, staying] = range(2).map(() => polygons(sphere(12)));
  const askTwice = (mesh) => own.levelsOf(mesh) ?? own.levelsOf(mesh);
  const ofPassing = askTwice(passing);
  for (let frame = 0; frame < 12; frame++) {
    askTwice(staying);
    void own.build();
  }
  await own.build();
  expect(ofPassing.list).toEqual([]);
  expect(askTwice(staying).list.length).toBeGreaterThan(2);
});

test('sparse normals equal the full ones where they are wanted', () => {
  const mesh = polygons([...bumpy(12), ...box()]);
  const wanted = range(mesh.triangles.length / 3).filter((triangle) => triangle % 53 === 0 || triangle > 580);
  const atWanted = ({ values, indices }) =>
    wanted.flatMap((triangle) => range(9).map((k) => values[indices[triangle * 3 + Math.floor(k / 3)] * 3 + (k % 3)]));
  expect(atWanted(finish(sparseNormals(mesh, wanted)))).toEqual(atWanted(shadingNormals(mesh)));
});

test('sketches are smaller than their meshes, and look like them', () => {
  const random = seeded(3);
  const positions = new Float32Array(600_000).map((_, i) => (i % 3 === 2 ? 0 : random()));
  const cloud = createMesh({ positions, points: new Uint32Array(200_000).map((_, i) => i) });
  const sheet = polygons(grid(150, 150, (x, y) => [x, y, 20 * Math.sin(x / 30)]));
  for (const [mesh, sketch] of [
    [sheet, sketchOfSurface(sheet)],
    [cloud, sketchOfCloud(cloud)],
  ]) {
    const framedBy = sceneOf(node(mesh));
    const view = resolveView(framedBy, { background: BLACK });
    const [one, other] = [mesh, sketch].map(
      (shape) => new Renderer().render(sceneOf(node(shape)), view, CANVAS, { framedBy }).data,
    );
    expect(sketch.triangles.length + sketch.points.length).toBeLessThan(
      0.6 * (mesh.triangles.length + mesh.points.length),
    );
    expect(psnr(one, other)).toBeGreaterThan(28);
  }
});
