import { expect, test } from 'vitest';
import { buildMipmap } from '../../src/image/mipmap.ts';
import { imageOf } from '../support/pictures.ts';
import { encode, referenceRenderer } from '../support/reference-renderer.ts';
import {
  attribute,
  BLUE,
  draw,
  FLAT_ON,
  GREEN,
  glowing,
  grid,
  largestDifference,
  node,
  PLAIN,
  polygons,
  RED,
  range,
  sceneOf,
  square,
  sun,
  WHITE,
} from './support.ts';

const UNLIT = { ...PLAIN, ambient: 1, lights: [sun([0, 0, 1], [0, 0, 0])] };
/** From a v that runs up, as in OBJ. */
const FLIP_V = [1, 0, 0, 0, -1, 1];

const mapOf = (side, paint, kind = 'color') => ({
  texture: { name: '', levels: buildMipmap(imageOf({ width: side, height: side }, paint), kind) },
  ...{ wrapU: 'repeat', wrapV: 'repeat', uvTransform: FLIP_V, isPixelated: true },
});

function tile(
  material,
  z = 0,
  uvs = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
  ],
) {
  return node(polygons([square(1, z)], { uvs: attribute(uvs) }), { bodyColor: WHITE, ...material });
}

const QUARTERS = [
  [255, 0, 0, 255],
  [0, 255, 0, 255],
  [0, 0, 255, 255],
  [90, 140, 30, 255],
];
const quarters = mapOf(2, (x, y) => QUARTERS[y * 2 + x]);

test.each([
  ['body', { bodyMap: quarters }],
  ['emission', glowing(WHITE, { emissionMap: quarters })],
])('a %s map shows its own colors, the right way up', (_, material) => {
  const picture = draw(sceneOf(tile(material)), UNLIT);
  expect(
    [
      [-0.5, 0.5, 0],
      [0.5, 0.5, 0],
      [-0.5, -0.5, 0],
      [0.5, -0.5, 0],
    ].map(picture.pixelOf),
  ).toEqual(QUARTERS);
});

test('a texture is perspective-correct', () => {
  const scene = sceneOf(tile({ bodyMap: mapOf(4, (x, y) => [80 * x, 80 * y, 0, 255]) }));
  const picture = draw(scene, { ...UNLIT, eye: 1.5, rotate: [-50, 25, 0] }, { width: 64 });
  const reference = referenceRenderer(scene, picture.view, picture.lens);
  const wrong = picture.covered().filter(([x, y]) => {
    const [hit] = reference.hitsAt(x + 0.5, y + 0.5);
    if (!hit) return false;
    const [, b, c] = hit.weights;
    const isFirst = hit.triangle === reference.triangles[0];
    const texel = isFirst ? [4 * (b + c), 4 * (1 - c)] : [4 * b, 4 * (1 - b - c)];
    const isClear = texel.every((value) => Math.abs((value % 1) - 0.5) < 0.3);
    return (
      isClear &&
      largestDifference(
        texel.map((value) => 80 * Math.floor(value)),
        picture.at(x, y),
      ) > 1
    );
  });
  expect(picture.covered().length).toBeGreaterThan(1000);
  expect(wrong).toEqual([]);
});

test('a checkerboard finer than pixels is its average in linear color, with no moiré', () => {
  const bodyMap = mapOf(256, (x, y) => [...range(3).map(() => 255 * ((x + y) % 2)), 255]);
  const picture = draw(sceneOf(tile({ bodyMap })), { ...UNLIT, rotate: [30, 20, 10] });
  const grays = picture.covered().map((place) => picture.at(...place)[0]);
  expect(
    largestDifference(
      grays,
      grays.map(() => encode(0.5)),
    ),
  ).toBeLessThanOrEqual(1);
});

test.each([
  ['right', [0.6, 0, 0.8], undefined, [0.6, 0, 0.8]],
  ['up', [0, 0.6, 0.8], undefined, [0, 0.6, 0.8]],
  [
    'right, laid mirrored',
    [0.6, 0, 0.8],
    [
      [1, 0],
      [0, 0],
      [0, 1],
      [1, 1],
    ],
    [-0.6, 0, 0.8],
  ],
  [
    'up, laid on its side',
    [0, 0.6, 0.8],
    [
      [0, 1],
      [0, 0],
      [1, 0],
      [1, 1],
    ],
    [-0.6, 0, 0.8],
  ],
])('a normal map that leans %s tilts the normal that way', (_, lean, uvs, expected) => {
  const bytesOf = (normal) => [...normal.map((value) => Math.round(127.5 * (value + 1))), 255];
  const scene = sceneOf(tile({ normalMap: mapOf(2, () => bytesOf(lean), 'data') }, 0, uvs));
  expect(
    largestDifference(draw(scene, { ...PLAIN, style: 'normals' }).at(20, 24), bytesOf(expected)),
  ).toBeLessThanOrEqual(2);
});

test.each([
  ['mask', 0, 1],
  ['blend', 0.2, 0.8],
  ['opaque', 1, 1],
])('in the alpha mode %s, texels with alphas of 0.2 and 0.8 cover %d and %d', (alphaMode, ...shares) => {
  const bodyMap = mapOf(2, (x) => [255, 0, 0, x ? 204 : 51], 'color-alpha');
  const picture = draw(sceneOf(tile({ bodyMap, alphaMode }), node([square(1, -0.1)], glowing(BLUE))), UNLIT);
  const expected = shares.flatMap((share) => [encode(share), 0, encode(1 - share), 255]);
  expect(
    largestDifference(
      [
        [-0.5, 0, 0],
        [0.5, 0, 0],
      ].flatMap(picture.pixelOf),
      expected,
    ),
  ).toBeLessThanOrEqual(1);
});

test('see-through layers give one color in any order, and those behind a wall add nothing', () => {
  const pane = (z, color, opacity) => node([square(1, z)], glowing(color, { alphaMode: 'blend', opacity }));
  const nodes = [pane(0.2, RED, 0.3), pane(0.1, GREEN, 0.5), node([square()], glowing(BLUE)), pane(-0.1, WHITE, 0.9)];
  const orders = (rest) =>
    rest.length ? rest.flatMap((first, i) => orders(rest.toSpliced(i, 1)).map((order) => [first, ...order])) : [[]];
  for (const order of orders(nodes)) {
    const pixel = draw(sceneOf(...order), { ...PLAIN, ...FLAT_ON }, { width: 8 }).at(4, 4);
    expect(largestDifference(pixel, [...[0.3, 0.7 * 0.5, 0.7 * 0.5].map(encode), 255])).toBeLessThanOrEqual(1);
  }
});

test('see-through faces that cut through each other are sorted in each pixel', () => {
  const pane = (slope, color) =>
    node([square().map(([x, y]) => [x, y, slope * x])], glowing(color, { alphaMode: 'blend', opacity: 0.5 }));
  const picture = draw(sceneOf(pane(1, RED), pane(-1, GREEN)), { ...PLAIN, ...FLAT_ON, background: [0, 0, 0] });
  expect(picture.pixelOf([0.5, 0, 0])).toEqual([encode(0.5), encode(0.25), 0, 255]);
  expect(picture.pixelOf([-0.5, 0, 0])).toEqual([encode(0.25), encode(0.5), 0, 255]);
});

test('a moving frame colors a wall of slivers as it would one face', () => {
  const wall = (strips) => {
    const faces = grid(1, strips, (column, row) => [2 * column - 1, (2 * row) / strips - 1, 0]);
    const bodyColors = attribute(faces.flat().map(([x]) => [(x + 1) / 2, (1 - x) / 2, 0]));
    return draw(sceneOf(node(polygons(faces, { bodyColors }))), FLAT_ON, { width: 96, isMoving: true }).data;
  };
  expect(largestDifference(wall(230), wall(1))).toBeLessThanOrEqual(12);
});
