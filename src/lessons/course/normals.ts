import { CREASE_DEGREES, faceNormals } from '../../geometry/face-normals.ts';
import { createMesh } from '../../geometry/mesh.ts';
import { shadingNormals } from '../../geometry/normals.ts';
import { BLACK, type Rgb } from '../../image/color.ts';
import { inOrder, type Matrix, matrixOfRows, normalMatrix, scaling, transformDirection } from '../../math/matrix.ts';
import { add, cross, normalize, scale, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import { choice } from '../dials.ts';
import { aligned, degrees, math, percent, tinted, whole } from '../kit/formula.ts';
import { AMBER, arrow, BLUE, degreesBetween, GREEN, inDepth, line, PINK, RED, samples } from '../kit/marks.ts';
import { repainted } from '../kit/shaders.ts';
import { BALL, ballMesh, part, polygon, polygons, sceneOf } from '../kit/shapes.ts';
import { CLAY, lightFrom, seenFrom } from '../kit/stage.ts';
import { type Lesson, type LessonPane, step } from '../lesson.ts';

const MATTE = { plain: true, illumination: 'lambert', ambient: 0.08 } as const;

const crossProduct = step({
  title: 'A normal from two edges',
  text: 'The cross product of two edges is at right angles to both, so it points straight out of the triangle. Divided by its length, it is the normal. Swap the edges and it points the other way: the order of corners decides the front.',
  view: { ...MATTE, ambient: 0.2, rotate: seenFrom(20, 30), lights: lightFrom([0, 0.8, 0.6], [0.5, 0.5, 0.5]) },
  dials: {
    lift: { keys: 'u', label: 'lift a corner', range: [-0.6, 0.6], step: 0.1, start: 0, plays: 'swing' },
    isSwapped: choice('s', 'swap the edges', 2),
  },
  show({ dials: { lift, isSwapped } }) {
    const a: Vec3 = [-0.7, -0.2, 0.5];
    const ends: Vec3[] = [
      [0.8, lift - 0.2, 0.5],
      [-0.3, -0.2, -0.9],
    ];
    const [b, c] = isSwapped ? ends.reverse() : ends;
    const mesh = polygon(a, b, c);
    const [u, v, n] = [subtract(b, a), subtract(c, a), vectorAt(faceNormals(mesh))];
    const middle = scale(add(a, add(b, c)), 1 / 3);
    const marks = [arrow(RED, a, u, 'u'), arrow(GREEN, a, v, 'v'), inDepth(arrow(BLUE, middle, scale(n, 0.9), 'N'))];
    const [x, y, z] = cross(u, v);
    const formula = [
      math`edge u = ${tinted(RED, u)}`,
      math`edge v = ${tinted(GREEN, v)}`,
      [],
      math`u × v:  uy vz − uz vy = ${aligned(x)}`,
      math`        uz vx − ux vz = ${aligned(y)}`,
      math`        ux vy − uy vx = ${aligned(z)}`,
      [],
      math`N = (u × v) / |u × v|`,
      math`  = ${tinted(BLUE, n)}`,
    ];
    return { panes: [{ scene: sceneOf(part(mesh, CLAY)), marks }], formula };
  },
});

const averaging = step({
  title: 'Averaging at a vertex',
  text: `With one normal to a face, a curve shows its facets. Give each vertex the average of the faces around it, and the same mesh looks round. Faces that meet at over ${CREASE_DEGREES}° are taken for a real crease, and stay apart.`,
  view: { ...MATTE, rotate: seenFrom(0, 45), ortho: true, lights: lightFrom([-0.48, -0.26, 0.84]) },
  aspect: 1.25,
  display: 'quadrant',
  movesLight: true,
  dials: { count: { keys: 'f', label: 'more, fewer faces', range: [3, 10], step: 1, start: 5 } },
  show({ dials: { count } }) {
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
    const isCreased =
      degreesBetween(ofFace(0), corners.filter(({ at }) => Math.abs(at[0] - rim[1][0]) < 1e-4)[0].normal) < 1;
    return {
      panes: [
        { caption: 'A normal to each face', scene, view: { shading: 'flat' }, marks: faceMarks },
        { caption: 'A normal to each vertex', scene, marks: vertexMarks },
      ],
      formula: [
        math`N = unit(sum of area × face normal)    faces meet at ${degrees(degreesBetween(ofFace(0), ofFace(1)))}: ${isCreased ? 'a crease' : 'averaged'}`,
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
  movesLight: true,
  dials: { count: { keys: 'b', label: 'more, fewer broken', range: [0, 40], step: 4, start: 12 } },
  show({ dials: { count } }) {
    const { positions, triangles } = COARSE_BALL;
    // A stride with no factor in common with the count of vertices scatters them, and repeats none.
    const lost = new Set(Array.from({ length: count }, (_, i) => 20 + ((81 + 67 * i) % 180)));
    const normals = { values: positions.map((value, at) => (lost.has(Math.floor(at / 3)) ? Number.NaN : value)) };
    const scene = sceneOf(part(createMesh({ positions, triangles, normals }), CLAY));
    const isSpoiled = Array.from({ length: triangles.length / 3 }, (_, i) =>
      vectorAt(triangles, i).some((vertex) => lost.has(vertex)),
    );
    const options = repainted(({ triangle }) => (isSpoiled[triangle] ? BLACK : undefined));
    const share = isSpoiled.filter(Boolean).length / isSpoiled.length;
    return {
      panes: [
        { caption: 'store zero', verdict: 'wrong', scene, options, numbers: [math`N = (0, 0, 0) / 0`] },
        { caption: 'work it out again', verdict: 'right', scene, numbers: [math`N = average of its faces`] },
      ],
      formula: [math`${whole(count)} broken normals spoil ${percent(share)} of the triangles`],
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
  text: 'Moving normals with the same matrix as the points works for turns, but not for a shear or an uneven stretch. They lean with the shape and light it wrongly. The inverse transpose keeps them at right angles to the surface.',
  view: { ...MATTE, ortho: true, lights: lightFrom([-0.75, 0.5, 0.433]) },
  aspect: 1.3,
  display: 'quadrant',
  movesLight: true,
  dials: {
    k: { keys: 'e', label: 'shear', range: [-1.2, 1.2], step: 0.2, start: 1.2, plays: 'swing' },
    stretch: { keys: 't', label: 'stretch', range: [0.5, 2], step: 0.25, start: 1 },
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

export const normals: Lesson = {
  name: 'normals',
  summary: 'Where normals come from, and how they go wrong',
  steps: [crossProduct, averaging, broken, shear],
};
