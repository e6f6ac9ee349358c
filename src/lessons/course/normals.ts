import { sceneContents } from '../../analysis/measure.ts';
import { cached } from '../../base/cached.ts';
import { CREASE_DEGREES, faceNormals } from '../../geometry/face-normals.ts';
import { createMesh } from '../../geometry/mesh.ts';
import { shadingNormals } from '../../geometry/normals.ts';
import { BLACK, type Rgb, WHITE } from '../../image/color.ts';
import { inOrder, type Matrix, matrixOfRows, normalMatrix, scaling, transformDirection } from '../../math/matrix.ts';
import { sampleIndex } from '../../math/scalar.ts';
import { add, cross, meanOfPoints, normalize, scale, type Vec3, vectorAt } from '../../math/vector.ts';
import type { Line } from '../../present/text-layout.ts';
import type { Scene } from '../../scene/scene.ts';
import { choice, counter, swinging } from '../dials.ts';
import { ANSWER, predicted } from '../kit/answers.ts';
import {
  brief,
  degrees,
  derivation,
  endingIn,
  math,
  say,
  tinted,
  type Worked,
  whole,
  worked,
  workedTo,
} from '../kit/formula.ts';
import { lightFrom } from '../kit/light.ts';
import {
  AMBER,
  arrow,
  BLUE,
  degreesBetween,
  GREEN,
  handle,
  inDepth,
  line,
  type Mark,
  PINK,
  RED,
  samples,
} from '../kit/marks.ts';
import { repainted } from '../kit/shaders.ts';
import { BALL, ballMesh, part, polygon, polygons, sceneOf, weldedTriangles } from '../kit/shapes.ts';
import { CLAY, seenFrom } from '../kit/stage.ts';
import { exercise, type Lesson, type LessonPane, step } from '../lesson.ts';

const MATTE = { plain: true, illumination: 'lambert', ambient: 0.08 } as const;

const MATTE_FLOOR = {
  ...MATTE,
  ambient: 0.2,
  rotate: seenFrom(20, 30),
  lights: lightFrom([0, 0.8, 0.6], [0.5, 0.5, 0.5]),
};
const CORNER: Vec3 = [-0.7, -0.2, 0.5];

/** The triangle of two edges from one corner, with those as arrows, and perhaps its normal. */
function triangleOf(u: Vec3, v: Vec3, hasNormal: boolean, ...more: Mark[]): LessonPane {
  const corners = [CORNER, add(CORNER, u), add(CORNER, v)];
  const normal = inDepth(arrow(BLUE, meanOfPoints(corners), scale(normalize(cross(u, v)), 0.9), 'N'));
  const marks = [arrow(RED, CORNER, u, 'u'), arrow(GREEN, CORNER, v, 'v'), ...(hasNormal ? [normal] : []), ...more];
  return { scene: sceneOf(part(polygon(...corners), CLAY)), marks };
}

/** Its x, y and z. Each is made of the edges' other two coordinates. */
const crossWorked = (u: Vec3, v: Vec3): Worked[] =>
  [
    [1, 2],
    [2, 0],
    [0, 1],
  ].map(([i, j]) => worked`${brief(u[i])} × ${brief(v[j])} − ${brief(u[j])} × ${brief(v[i])}`);

const CROSS_SYMBOLS = ['uy vz − uz vy', 'uz vx − ux vz', 'ux vy − uy vx'];
const edgeLines = (u: Vec3, v: Vec3): Line[] => [math`u = ${tinted(RED, u)}`, math`v = ${tinted(GREEN, v)}`, []];

const crossProduct = step({
  title: 'A normal from two edges',
  text: 'The cross product of two edges, u × v, is at right angles to both. Divided by its length, it is the normal N, which points straight out of the triangle. Swap the edges and it flips: the order of corners decides the front.',
  view: MATTE_FLOOR,
  sideColumns: 42,
  dials: {
    lift: swinging({ keys: 'u', range: [-0.6, 0.6], step: 0.1, start: 0.3 }),
    reach: { keys: 'e', range: [0.5, 1.6], step: 0.1, start: 1.5 },
    swapped: choice('s', ['no', 'yes']),
  },
  show({ dials: { lift, reach, swapped } }) {
    const edges: Vec3[] = [
      [reach, lift, 0],
      [0.4, 0, -1.4],
    ];
    const [u, v] = swapped ? edges.reverse() : edges;
    const product = crossWorked(u, v);
    const [cx, cy, cz] = product.map(({ value }) => value);
    const size = worked`√(${Math.abs(cx)}² + ${Math.abs(cy)}² + ${Math.abs(cz)}²)`;
    const corner = handle(PINK, { lift, reach }, (up, across) => add(CORNER, [across, up, 0]));
    const formula = [
      ...edgeLines(u, v),
      ...product.flatMap((each, k) => [math`${'xyz'[k]} = ${CROSS_SYMBOLS[k]}`, math`  = ${each}`]),
      [],
      math`length = ${size.sum}`,
      math`       = ${size.result}`,
      math`N = (x, y, z) / length`,
      math`  = ${tinted(BLUE, scale([cx, cy, cz], 1 / size.value))}`,
    ];
    return { panes: [triangleOf(u, v, true, corner)], formula };
  },
});

const averaging = step({
  title: 'Averaging at a vertex',
  text: `A normal says which way a surface faces, and so how it is lit. With one to a face, a curve shows its facets. Each vertex can take the average of its faces instead, unless they meet at over ${CREASE_DEGREES}°, which counts as a real crease.`,
  view: { ...MATTE, rotate: seenFrom(0, 45), ortho: true, lights: lightFrom([-0.48, -0.26, 0.84]) },
  aspect: 1.25,
  display: 'quadrant',
  dials: { faces: counter('f', [3, 10], 5) },
  show({ dials: { faces: count } }) {
    // An arch that is seen from outside, with its top edge in sight.
    const rim = samples(
      count,
      (share): Vec3 => [-0.85 * Math.cos(Math.PI * share), 0.75, 0.85 * Math.sin(Math.PI * share) - 0.5],
    );
    const points = rim.flatMap((top): Vec3[] => [top, add(top, [0, -1.6, 0])]);
    const mesh = polygons(
      points,
      rim.slice(1).map((_, i) => [2 * i, 2 * i + 1, 2 * i + 3, 2 * i + 2]),
    );
    const [faces, { values, indices }] = [faceNormals(mesh), shadingNormals(mesh)];
    const ofFace = (face: number): Vec3 => vectorAt(faces.subarray(8 * face));
    const spike = (color: Rgb, at: Vec3, normal: Vec3) => line(color, at, add(at, scale(normal, 0.4)));
    const faceMarks = rim.slice(1).map((end, i) => spike(BLUE, scale(add(rim[i], end), 0.5), ofFace(i)));
    const corners = [...mesh.triangles].map((vertex, corner) => ({
      at: points[vertex],
      normal: vectorAt(values, indices[corner]),
    }));
    const vertexMarks = corners.filter(({ at }) => at[1] > 0).map(({ at, normal }) => spike(PINK, at, normal));
    const scene = sceneOf(part(mesh, CLAY));
    const bend = workedTo(1)`180° / ${whole(count)}`;
    return {
      panes: [
        { caption: 'A normal to each face', scene, view: { shading: 'flat' }, marks: faceMarks },
        { caption: 'A normal to each vertex', scene, marks: vertexMarks },
      ],
      formula: [
        math`N = unit(sum of area × face normal)`,
        math`faces meet at ${bend}°: ${bend.value > CREASE_DEGREES ? 'a crease' : 'averaged'}`,
      ],
    };
  },
});

const COARSE_BALL = ballMesh(20);

const broken = step({
  title: 'Broken normals',
  text: 'Many files hold -1#IND00, not a number, where a normal should be. Storing zero seems harmless, but making a unit vector of it then divides by zero. Working the normal out again from the faces mends the hole.',
  view: { ...MATTE, ambient: 0.15, rotate: seenFrom(0, 15), lights: lightFrom([-0.433, 0.5, 0.75]) },
  camera: 'spin',
  dials: { broken: counter('b', [1, 40], 12) },
  show({ dials: { broken: count } }) {
    const { positions, triangles } = COARSE_BALL;
    // A stride with no factor in common with the count of vertices scatters them, and repeats none.
    const lost = new Set(Array.from({ length: count }, (_, i) => 20 + ((81 + 67 * i) % 180)));
    const normals = { values: positions.map((value, at) => (lost.has(Math.floor(at / 3)) ? Number.NaN : value)) };
    const scene = sceneOf(part(createMesh({ positions, triangles, normals }), CLAY));
    const isSpoiled = Array.from({ length: triangles.length / 3 }, (_, i) =>
      vectorAt(triangles, i).some((vertex) => lost.has(vertex)),
    );
    const options = repainted(({ triangle }) => (isSpoiled[triangle] ? BLACK : undefined));
    const [spoiled, all] = [isSpoiled.filter(Boolean), isSpoiled].map(({ length }) => whole(length));
    return {
      panes: [
        { caption: 'store zero', verdict: 'wrong', scene, options, numbers: [math`N = (0, 0, 0) / 0`] },
        { caption: 'work it out again', verdict: 'right', scene, numbers: [math`N = average of its faces`] },
      ],
      formula: [math`broken normals: ${whole(count)}    triangles that they spoil: ${spoiled} of ${all}`],
    };
  },
});

const mapVectors = (values: Float32Array, matrix: Matrix): Float32Array => {
  const mapped = new Float32Array(values.length);
  for (let i = 0; i < values.length / 3; i++) mapped.set(transformDirection(matrix, vectorAt(values, i)), i * 3);
  return mapped;
};

const RADIUS = 0.58;
const AROUND = samples(
  12,
  (share): Vec3 => [Math.cos(2 * Math.PI * share + Math.PI / 4), Math.sin(2 * Math.PI * share + Math.PI / 4), 0],
).slice(0, -1);

const shear = step({
  title: 'Normals under a shear',
  text: 'Moving normals by M, the matrix of the points, works for turns. A shear or an uneven stretch can tip them off the right angle. The inverse transpose of M, which is its inverse with rows and columns swapped, keeps them square.',
  view: { ...MATTE, ortho: true, lights: lightFrom([-0.75, 0.5, 0.433]) },
  aspect: 1.3,
  display: 'quadrant',
  dials: {
    k: { keys: 'k', range: [-1.2, 1.2], step: 0.2, start: 1.2, plays: 'swing' },
    stretch: { keys: 't', range: [0.5, 2], step: 0.25, start: 1 },
  },
  show({ dials: { k, stretch } }) {
    const m = inOrder(scaling([RADIUS, RADIUS, RADIUS]), matrixOfRows([stretch, k, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]));
    const naive = createMesh({
      ...BALL,
      positions: mapVectors(BALL.positions, m),
      normals: { values: mapVectors(BALL.positions, m) },
    });
    const pane = (forNormals: Matrix, rest: Omit<LessonPane, 'marks' | 'numbers'>): LessonPane => {
      const normalAt = (point: Vec3): Vec3 => normalize(transformDirection(forNormals, point));
      const marks = AROUND.map((point, i) =>
        arrow(i ? BLUE : AMBER, transformDirection(m, point), scale(normalAt(point), 0.42)),
      );
      const tangent = transformDirection(m, cross([0, 0, 1], AROUND[0]));
      const error = Math.abs(90 - degreesBetween(normalAt(AROUND[0]), tangent));
      return { ...rest, marks, numbers: [math`the amber normal is off by ${tinted(AMBER, degrees(error, 1))}`] };
    };
    return {
      panes: [
        pane(m, { caption: 'M N', verdict: 'wrong', scene: sceneOf(part(naive, CLAY)) }),
        pane(normalMatrix(m), {
          caption: 'transpose(inverse(M)) N',
          verdict: 'right',
          scene: sceneOf(part(BALL, CLAY, m)),
        }),
      ],
      formula: [math`M:  x' = ${stretch} x + ${k} y    y' = y    z' = z`],
    };
  },
});

/** How many of a model's normals are drawn. */
const SPIKES = 150;

/** Short lines along the normals of some faces, and of as many corners. */
const spikesOf = cached((model: Scene): Mark[] => {
  const mesh = weldedTriangles(model);
  const [faces, { values, indices }] = [faceNormals(mesh), shadingNormals(mesh)];
  const count = mesh.triangles.length / 3;
  const stride = Math.max(1, count / SPIKES);
  const picked = Array.from({ length: Math.min(count, SPIKES) }, (_, i) => sampleIndex(i, stride));
  const cornersOf = (face: number): Vec3[] =>
    vectorAt(mesh.triangles, face).map((each) => vectorAt(mesh.positions, each));
  const spike = (at: Vec3, normal: Vec3): Vec3[] => [at, add(at, scale(normal, 0.12))];
  return [
    picked.map((face) => spike(meanOfPoints(cornersOf(face)), vectorAt(faces.subarray(4 * face)))),
    picked.map((face) => spike(cornersOf(face)[0], vectorAt(values, indices[3 * face]))),
  ].map((paths) => ({ color: WHITE, paths, showThrough: 0, isFine: true }));
});

const realModel = step({
  title: 'On a real model',
  text: "Here each normal is shown as a color: red faces right, green up and blue the eye. A face's normal is one flat color. The normals of vertices are interpolated between them, and come from the file if it has any.",
  model: sceneOf(part(createMesh({ ...ballMesh(12), normals: undefined }), WHITE)),
  simplifies: true,
  view: { style: 'normals', rotate: seenFrom(20, 15), zoom: 0.95 },
  camera: 'spin',
  show({ model }) {
    const [ofFaces, ofCorners] = spikesOf(model);
    const source = sceneContents(model).hasNormals ? 'as given' : 'averaged';
    return {
      panes: [
        { caption: 'Face normals', scene: model, view: { shading: 'flat' }, marks: [ofFaces] },
        { caption: `Vertex normals, ${source}`, scene: model, marks: source === 'averaged' ? [ofCorners] : [] },
      ],
      formula: [math`(red, green, blue) = ((Nx + 1) / 2, (Ny + 1) / 2, (Nz + 1) / 2)`],
    };
  },
});

const predictCross = exercise({
  title: 'which way does it face?',
  text: 'Work out the y of u × v. If it is positive, the front of this triangle is its upper side.',
  view: MATTE_FLOOR,
  dials: {
    answer: ANSWER,
    ux: { range: [0, 0.6], step: 0.1, start: 0.5 },
    vz: { range: [-0.6, 0.3], step: 0.1, start: -0.4 },
  },
  show({ dials: { answer, ux, vz } }) {
    const [u, v]: Vec3[] = [
      [ux, 0.2, -1.2],
      [1.5, 0, vz],
    ];
    const [x, y, z] = crossWorked(u, v);
    return {
      panes: [triangleOf(u, v, false)],
      formula: edgeLines(u, v),
      check: predicted(
        answer,
        y.value,
        say`Start with uz times vx, which is ${u[2] * v[0]}, and subtract ux times vz.`,
        [-y.value, 'is the y of v × u, which faces the other way'],
        [x.value, 'is its x'],
        [z.value, 'is its z'],
      ),
      revealed: { panes: [triangleOf(u, v, true)], formula: derivation('y', CROSS_SYMBOLS[1], endingIn(BLUE, y)) },
    };
  },
});

export const normals: Lesson = {
  name: 'normals',
  summary: 'Where normals come from, and how they go wrong',
  steps: [crossProduct, averaging, broken, shear, realModel, predictCross],
};
