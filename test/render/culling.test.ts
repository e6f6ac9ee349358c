import { describe, expect, test } from 'vitest';
import { finish } from '../../src/base/steps.ts';
import { MeshLevels } from '../../src/detail/levels.ts';
import { identity, scaling } from '../../src/math/matrix.ts';
import { rotationAbout } from '../../src/math/rotation.ts';
import { aimedView } from '../../src/picture/aim.ts';
import { Stage } from '../../src/picture/inspect/stage.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { withLooks } from '../../src/scene/parts.ts';
import { createNode } from '../../src/scene/scene.ts';
import { resolveView, STYLES } from '../../src/scene/view.ts';
import {
  BLUE,
  box,
  draw,
  FLAT_ON,
  GREEN,
  glowing,
  grid,
  node,
  PLAIN,
  polygons,
  RED,
  range,
  sceneOf,
  seeded,
  sphere,
  square,
} from './support.ts';

const reversed = (faces) => faces.map((face) => face.toReversed());
const single = (faces, material = {}, matrix?) => node(polygons(faces, { isSingleSided: true }), material, matrix);
const CORE = box([0.4, 0.4, 0.4]);
/** A red cube in a blue room, or in the hull of a toon outline. */
const room = (walls = {}, matrix?) =>
  sceneOf(single(reversed(box()), glowing(BLUE, walls), matrix), single(CORE, glowing(RED), matrix));
const middleOf = (picture) => picture.at(24, 24);
const [PURE_RED, PURE_BLUE] = [RED, BLUE].map((color) => [...color.map((value) => 255 * value), 255]);

describe('back-face culling', () => {
  test.each([
    ['opaque', room()],
    ['mirrored', room({}, scaling([-1, 1, 1]))],
    ['blended', room({ alphaMode: 'blend', opacity: 0.5 })],
    ['masked', room({ alphaMode: 'mask', opacity: 0.9 })],
  ])('shows the inside of a room: %s', (_, scene) => {
    expect(middleOf(draw(scene, PLAIN))).toEqual(PURE_RED);
    expect(middleOf(draw(scene, { ...PLAIN, cull: false }))[2]).toBeGreaterThan(180);
  });

  test('equals drawing only the faces that turn to the eye, also where they are clipped', () => {
    const random = seeded(7);
    const faces = range(60).map(() => range(3).map(() => range(3).map(() => random(-1, 1))));
    const all = sceneOf(single(faces));
    for (const eye of [4, 0.3]) {
      const view = { ...PLAIN, shading: 'flat', eye };
      const { extent } = draw(all, view).camera;
      const place = [3, 7, 11].map((at, k) => ((k === 2 ? eye : 0) - extent.toUnit[at]) / extent.toUnit[0]);
      const fronts = faces.filter((face) => {
        const [a, b, c] = face.map((corner) => corner.map((value, k) => value - place[k]));
        return (
          range(3).reduce(
            (sum, k) => sum + a[k] * (b[(k + 1) % 3] * c[(k + 2) % 3] - b[(k + 2) % 3] * c[(k + 1) % 3]),
            0,
          ) < 0
        );
      });
      expect(draw(all, view).data).toEqual(draw(sceneOf(node(fronts)), view, { framedBy: all }).data);
    }
  });

  test.each(STYLES)('leaves a closed solid as it is in the %s style', (style) => {
    const [culled, whole] = [single(box()), node(box())].map((shape) => draw(sceneOf(shape), { style, plain: true }));
    // The hidden edges of a two-sided solid peek out at its corners.
    const differing = culled.places().filter(([x, y]) => String(culled.at(x, y)) !== String(whole.at(x, y)));
    expect(differing.length).toBeLessThan(['edges', 'hidden-line', 'drawing'].includes(style) ? 8 : 1);
  });

  test.each(['edges', 'hidden-line', 'drawing'])('draws no edges of culled faces in the %s style', (style) => {
    const screen = reversed(grid(6, 6, (column, row) => [column / 3 - 1, row / 3 - 1, 1]));
    const scene = sceneOf(single(screen), single([square()]));
    const alone = draw(sceneOf(single([square()])), { ...PLAIN, style }, { framedBy: scene });
    expect(draw(scene, { ...PLAIN, style }).data).toEqual(alone.data);
  });

  test('lets the light in, so a hull casts no shadow on what it holds', () => {
    const core = single(sphere(), {}, scaling([0.8, 0.8, 0.8]));
    const scene = sceneOf(core, single(reversed(sphere())));
    const view = { ...FLAT_ON, occlusion: false, outlines: false };
    expect(middleOf(draw(scene, view))).toEqual(middleOf(draw(sceneOf(core), view, { framedBy: scene })));
  });

  test('keeps the shadows of single-sided faces', () => {
    const [culled, whole] = [single, node].map((make) => sceneOf(make([square()]), make([square(0.3, 0.5)])));
    expect(draw(culled, FLAT_ON).data).toEqual(draw(whole, FLAT_ON).data);
    expect(draw(culled, FLAT_ON).data).not.toEqual(draw(culled, { ...FLAT_ON, shadows: false }).data);
  });

  test('outlasts paint and overrides', () => {
    const painted = withLooks(room(), [{ color: GREEN }, {}]);
    expect(middleOf(draw(painted, PLAIN))).toEqual(PURE_RED);
    expect(middleOf(draw(room(), { ...PLAIN, bodyColor: [0, 0, 0] }))).toEqual(PURE_RED);
  });

  test('is off where backs are marked, and in a section', () => {
    expect(middleOf(draw(room(), PLAIN, { backFaceColor: [0, 0, 0] }))).toEqual([0, 0, 0, 255]);
    const shot = { ...resolveView(room(), PLAIN), section: { axis: 'y', position: 0.5 } };
    expect(middleOf(draw(room(), aimedView(room(), shot, { width: 48, height: 48, pixelAspect: 1 })))).toEqual(
      PURE_BLUE,
    );
  });

  test('is the same in bands', () => {
    const [scene, canvas] = [room(), { width: 48, height: 48, pixelAspect: 1 }];
    const bands = new Renderer().inBands(scene, resolveView(scene, PLAIN), canvas, 500);
    expect(bands.count).toBeGreaterThan(1);
    expect(range(bands.count).flatMap((i) => [...bands.run(i).data])).toEqual([...draw(scene, PLAIN).data]);
  });

  test('passes to levels of detail, with flat facets', () => {
    const mesh = polygons(sphere(), { isSingleSided: true, isFaceted: true });
    const levels = new MeshLevels(mesh, mesh);
    levels.receive({ delivery: { pieces: [{ mesh: polygons(box()) }], error: 1, endsLevel: true } });
    expect(levels.within(1).pieces[0].mesh).toMatchObject({ isSingleSided: true, isFaceted: true });
  });
});

describe('a lone sheet', () => {
  const wavy = grid(30, 30, (column, row) => [column / 15 - 1, row / 15 - 1, 0.05 * Math.sin(column)]);
  const dome = sphere().filter((face) => face.every(([, , z]) => z > -1e-6));

  test.each([
    ['flat', [square()]],
    ['wavy', wavy],
    ['domed', dome],
  ])('shows from behind: %s', (_, faces) => {
    for (const view of [{ view: 'back' }, { view: 'back', ground: true }, { rotate: [0, 200, 0] }]) {
      expect(draw(sceneOf(single(faces)), view).data).toEqual(draw(sceneOf(node(faces)), view).data);
    }
  });

  test('shows when only its skin turns it away', () => {
    const joints = [{ bone: { matrix: rotationAbout('y', 180) }, inverseBind: identity() }];
    const skin = { joints, influences: new Uint32Array(4), weights: new Float32Array(4).fill(1) };
    const scene = sceneOf(createNode({ ...single([square()], glowing(RED)), deformation: { skin } }));
    expect(middleOf(draw(scene, PLAIN))).toEqual(PURE_RED);
  });

  test('is culled once it hides anything, however small', () => {
    const scene = sceneOf(single(reversed([square(1, 1)]), glowing(BLUE)), single([square(0.1)], glowing(RED)));
    expect(middleOf(draw(scene, PLAIN))).toEqual(PURE_RED);
    expect(draw(scene, PLAIN).at(8, 8)[3]).toBe(0);
  });
});

describe("the user's material", () => {
  const OVERRIDES = [{ bodyColor: RED }, { specularity: 1, surfaceColor: GREEN, roughness: 0.3 }];

  test.each(OVERRIDES)('passes the ground by: %o', (asked) => {
    const [own, changed] = [{}, asked].map((more) => draw(sceneOf(node(box())), { ground: true, ...more }));
    expect(changed.at(24, 16)).not.toEqual(own.at(24, 16));
    const bare = draw(sceneOf(node(box())), { ground: true, bodyColor: BLUE });
    const plate = own.covered().filter(([x, y]) => y > 38 && String(bare.at(x, y)) === String(own.at(x, y)));
    expect(plate.length).toBeGreaterThan(20);
    for (const [x, y] of plate) expect(changed.at(x, y)).toEqual(own.at(x, y));
  });

  test.each(OVERRIDES)('passes the cap of a section by: %o', (asked) => {
    const scene = sceneOf(node(box()));
    const { drawn } = finish(
      new Stage().set(scene, { ...resolveView(scene, FLAT_ON), section: { axis: 'z', position: 0 } }),
    );
    expect(middleOf(draw(drawn, { ...FLAT_ON, ...asked }))).toEqual(middleOf(draw(drawn, FLAT_ON)));
  });
});
