import { expect, test } from 'vitest';
import { finish } from '../../src/base/steps.ts';
import { LevelsOfDetail } from '../../src/detail/details.ts';
import { createMesh } from '../../src/geometry/mesh.ts';
import { submesh } from '../../src/geometry/submesh.ts';
import { projectPoint } from '../../src/render/camera/camera.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { withLooks } from '../../src/scene/parts.ts';
import { meshOf } from '../support/models.ts';
import { randomSplats, splatPly, spz } from '../support/splat-files.ts';
import { BLACK, draw, FLAT_ON, GREEN, glowing, node, range, sceneOf, seeded, square } from './support.ts';

const dot = (a, b) => a.reduce((sum, value, k) => sum + value * b[k], 0);
const cross = (a, b) => range(3).map((k) => a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3]);
const along = (from, step, size) => from.map((value, k) => value + size * step[k]);
const rotate = ([w, ...axis], v) => along(v, cross(axis, along(cross(axis, v), v, w)), 2);
const factorial = (n) => (n > 1 ? n * factorial(n - 1) : 1);

function legendre(l, m, z) {
  if (l < m) return 0;
  if (l === m) return m === 0 ? 1 : -(2 * m - 1) * Math.sqrt(1 - z * z) * legendre(m - 1, m - 1, z);
  return ((2 * l - 1) * z * legendre(l - 1, m, z) - (l + m - 1) * legendre(l - 2, m, z)) / (l - m);
}

function harmonicsAt([x, y, z]) {
  return [1, 2, 3].flatMap((l) =>
    range(2 * l + 1).map((k) => {
      const m = Math.abs(k - l);
      const norm = Math.sqrt(((m ? 2 : 1) * (2 * l + 1) * factorial(l - m)) / (4 * Math.PI * factorial(l + m)));
      return norm * legendre(l, m, z / Math.hypot(x, y, z)) * (k < l ? Math.sin : Math.cos)(m * Math.atan2(y, x));
    }),
  );
}

/** Every splat at every pixel, from far to near. The projection's derivatives are taken numerically. */
function slowPicture(splats, { camera, places }) {
  const { toView: m, lens } = camera;
  const rows = range(3).map((k) => [...m.subarray(4 * k, 4 * k + 3)]);
  const eyeInView = [-m[3], -m[7], 1 / lens.perspective - m[11]];
  const eye = range(3).map(
    (k) =>
      dot(
        rows.map((row) => row[k]),
        eyeInView,
      ) / dot(rows[0], rows[0]),
  );
  const flat = splats.map(({ position, scales, rotation, color, opacity, harmonics }) => {
    const center = projectPoint(camera, position);
    const axes = range(3).map((k) =>
      rotate(
        rotation,
        range(3).map((i) => (i === k ? scales[k] : 0)),
      ),
    );
    const seen = axes.map((axis) => along(projectPoint(camera, along(position, axis, 1e-5)), center, -1));
    const [xs, ys] = [0, 1].map((k) => seen.map((axis) => axis[k] * 1e5));
    const basis = harmonicsAt(along(position, eye, -1));
    const count = harmonics.length / 3;
    const shown = color.map((value, k) => Math.max(value + dot(basis.slice(0, count), harmonics.slice(count * k)), 0));
    return { center, xx: dot(xs, xs) + 0.3, xy: dot(xs, ys), yy: dot(ys, ys) + 0.3, shown, opacity };
  });
  flat.sort((a, b) => a.center[2] - b.center[2]);
  return places().map(([x, y]) =>
    flat.reduce((behind, { center, xx, xy, yy, shown, opacity }) => {
      const [dx, dy] = [x + 0.5 - center[0], y + 0.5 - center[1]];
      const distance = (yy * dx * dx - 2 * xy * dx * dy + xx * dy * dy) / (xx * yy - xy * xy);
      const alpha = Math.min(opacity * Math.exp(-distance / 2), 0.99);
      return alpha < 1 / 255 ? behind : along(behind, along(shown, behind, -1), alpha);
    }, BLACK),
  );
}

test.each([
  [{}, 3, 1],
  [{ rotate: [40, 130, 10], up: '-y', eye: 2.5 }, 3, 0.5],
  ...[1, 2, 4].map((degree) => [{}, degree, 1]),
])(
  'splats agree with a slow renderer in the view %o, with harmonics of degree %i',
  async (view, degree, pixelAspect) => {
    const splats = randomSplats(200, seeded(3), 0.3, degree);
    const scene = sceneOf(node(await meshOf(splatPly(splats))));
    const picture = draw(scene, { ...view, background: BLACK }, { samplesPerSide: 1, pixelAspect });
    const errors = slowPicture(splats, picture).flatMap((color, i) =>
      color.map((value, k) => Math.min(value, 1) - picture.data[i * 4 + k] / 255),
    );
    expect(-10 * Math.log10(dot(errors, errors) / errors.length)).toBeGreaterThan(50);
  },
);

test.each([1, 3])('harmonics of degree %i in bytes give the picture that the same numbers do', async (degree) => {
  const splats = randomSplats(51, seeded(5), 0.3, degree).map((splat) => ({
    ...splat,
    harmonics: splat.harmonics.map((value) => Math.round(value * 128) / 128),
  }));
  const [inBytes, { harmonics }] = [await meshOf(spz(splats, 3)), await meshOf(splatPly(splats))];
  const pictureOf = (mesh) => draw(sceneOf(node(mesh)), { background: BLACK }).data;
  expect(pictureOf(inBytes)).toEqual(pictureOf(createMesh({ ...inBytes, harmonics })));
  const primitives = { ...inBytes, corners: inBytes.triangles, splits: [] };
  expect(pictureOf(finish(submesh(inBytes, primitives)))).toEqual(pictureOf(inBytes));
  expect(pictureOf(inBytes)).not.toEqual(pictureOf(createMesh({ ...inBytes, harmonics: undefined })));
});

test('centers show in their base colors, or in the paint of their part', async () => {
  const splats = randomSplats(2, seeded(6)).map((splat, i) => ({
    ...splat,
    position: [i, i, 0],
    color: [0.2, 0.4, 2 * i],
  }));
  const scene = sceneOf(node(await meshOf(splatPly(splats))));
  const colorsIn = (shown, view) => {
    const { pixelOf } = draw(shown, { ...FLAT_ON, plain: true, zoom: 0.5, ...view });
    return splats.map(({ position }) => pixelOf(position).slice(0, 3));
  };
  expect(colorsIn(scene, { style: 'normals' })).toEqual([
    [51, 102, 0],
    [51, 102, 255],
  ]);
  expect(colorsIn(withLooks(scene, [{ color: GREEN }]), {})).toEqual([
    [0, 255, 0],
    [0, 255, 0],
  ]);
});

test('a face hides the splats behind it, and shows through those before it in stored values', async () => {
  const red = { scales: [0.3, 0.3, 0.3], rotation: [1, 0, 0, 0], color: [1, 0, 0], opacity: 0.5 };
  const splats = [-1, 1].map((side) => ({ ...red, position: [side, 0, side], harmonics: Array(45).fill(0) }));
  const scene = sceneOf(node(await meshOf(splatPly(splats))), node([square(2)], glowing(GREEN)));
  const { pixelOf } = draw(scene, FLAT_ON, { width: 128 });
  const [wallRed, green] = pixelOf([0, 1.5, 0]);
  expect(pixelOf([-1, 0, -1])).toEqual(pixelOf([0, 1.5, 0]));
  expect(pixelOf([1, 0, 1]).slice(0, 2)).toEqual([
    expect.closeTo((255 + wallRed) / 2, -0.7),
    expect.closeTo(green / 2, -0.7),
  ]);
});

test('antialiased splats that are far under a pixel hide only as much as their area', async () => {
  const speck = { scales: [0.004, 0.004, 0.004], rotation: [1, 0, 0, 0], color: [1, 1, 1], opacity: 1 };
  const splats = range(400).map((i) => ({
    ...speck,
    position: [(i % 20) / 10, (i - (i % 20)) / 200, 0],
    harmonics: Array(45).fill(0),
  }));
  const file = spz(splats, 3);
  file[14] = 1;
  const mesh = await meshOf(file, 'model.spz');
  const { data, camera } = draw(
    sceneOf(node(mesh)),
    { ...FLAT_ON, background: BLACK },
    { width: 200, height: 200, samplesPerSide: 1 },
  );
  const [from, to] = [0, 1].map((x) => projectPoint(camera, [x, 0, 0])[0]);
  const area = 400 * 2 * Math.PI * mesh.splats.values[0] * (to - from) ** 2;
  const white = data.reduce((sum, value, i) => sum + (i % 4 === 0 ? value / 255 : 0), 0);
  expect(white / area).toBeCloseTo(1, 1);
});

test('moving frames with levels of detail keep drawing splats, and not their centers', async () => {
  const scene = sceneOf(node(await meshOf(splatPly(randomSplats(5000, seeded(4), 0.1)))));
  const { data, view, width, height } = draw(scene, { background: BLACK }, { isMoving: true });
  const details = new LevelsOfDetail();
  const renderer = new Renderer(details);
  for (const _ of range(3)) {
    expect(renderer.render(scene, view, { width, height, pixelAspect: 1 }, { isMoving: true }).data).toEqual(data);
    await details.build();
  }
});
