import { describe, expect, test } from 'vitest';
import { encodePng } from '../../src/image/png.ts';
import { draw, PLAIN, sun } from '../render/support.ts';
import { GltfBuilder, openBytes } from '../support/gltf.ts';
import { decode } from '../support/reference-renderer.ts';

const QUAD = [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0];
const [FIRST, SECOND] = [{ index: 0 }, { index: 1 }];
const MATTE = { ...PLAIN, illumination: 'lambert', lights: [sun([0, 0, 1])] };
const paint = (color, more) => ({ baseColorFactor: [...color, 1], metallicFactor: 0, ...more });

/** The middle of a square. Each texture is one pixel of the given bytes, or else missing. */
async function middleOf(pbrMetallicRoughness, extensions, view, texels = []) {
  const builder = new GltfBuilder();
  const named = Object.entries(extensions).map(([name, fields]) => [`KHR_materials_${name}`, fields]);
  builder.show({
    positions: QUAD,
    attributes: { TEXCOORD_0: builder.accessor('VEC2', Array(12).fill(0.5)) },
    material: 0,
  });
  builder.with({
    materials: [{ pbrMetallicRoughness, extensions: Object.fromEntries(named) }],
    textures: [{ source: 0 }, { source: 1 }],
    images: [{ uri: '0.png' }, { uri: '1.png' }],
  });
  const files = texels.map((texel, i) => [
    `${i}.png`,
    encodePng({ width: 1, height: 1, data: Uint8Array.from(texel) }),
  ]);
  const model = await openBytes(builder.gltf(), Object.fromEntries(files));
  expect(model.notes).toEqual([]);
  await model.loadTextures();
  return draw(model.scene, { ortho: true, ...view }).at(24, 24);
}

function expectAlike(pixel, expected, tolerance = 2) {
  for (const [k, byte] of expected.entries()) expect(Math.abs(pixel[k] - byte)).toBeLessThanOrEqual(tolerance);
}

describe.each([
  ['as shown', { plain: false, lights: [sun([0.3, 0.2, 1])] }],
  ['matte', MATTE],
])('specular-glossiness looks like its metallic-roughness twin, %s', (_, view) => {
  const maps = { pbrSpecularGlossiness: { diffuseTexture: FIRST, specularGlossinessTexture: SECOND } };

  // 56 is a reflectance of 0.04, and a glossiness of 102 is a roughness of 0.6.
  test.each([
    ['gold', [200, 180, 90], 1, [0, 0, 0], [200, 180, 90]],
    ['red plastic', [200, 30, 30], 0, [200, 30, 30], [56, 56, 56]],
    ['black plastic', [20, 20, 20], 0, [20, 20, 20], [58, 58, 58]],
  ])('%s', async (_, base, metallicFactor, diffuse, specular) => {
    // The twin is textured too, because a model of one color gets more light.
    const textured = paint([1, 1, 1], { baseColorTexture: FIRST, metallicFactor, roughnessFactor: 0.6 });
    const twin = await middleOf(textured, {}, view, [[...base, 255]]);
    const texels = [
      [...diffuse, 255],
      [...specular, 102],
    ];
    expectAlike(await middleOf({}, maps, view, texels), twin);
    const converted = { ior: { ior: 1000 }, specular: { specularColorTexture: SECOND } };
    const pbr = paint([1, 1, 1], { baseColorTexture: FIRST, roughnessFactor: 0.6 });
    expectAlike(await middleOf(pbr, converted, view, texels), twin);
  });

  test('without its specular map, it is not a mirror', async () => {
    const twin = await middleOf(paint([1, 0, 0], { roughnessFactor: 0.5 }), {}, view);
    expectAlike(await middleOf({}, maps, view, [[255, 0, 0, 255]]), twin);
  });
});

test('a specular color tints the highlight, and its map scales it', async () => {
  const specular = { specularColorFactor: [10, 5, 0], specularTexture: FIRST };
  const view = { ...PLAIN, illumination: 'phong', lights: [sun([0, 0, 1])] };
  const pixel = await middleOf(paint([0, 0, 0]), { specular }, view, [[0, 0, 0, 51]]);
  for (const [k, expected] of [0.08, 0.04, 0].entries()) expect(decode(pixel[k])).toBeCloseTo(expected, 2);
});

test('head on, the roughest sheen scatters 0.16 of the light, as the integral of its model does', async () => {
  const sheen = { sheenColorFactor: [1, 1, 1], sheenRoughnessFactor: 1, sheenColorTexture: FIRST };
  const pixel = await middleOf(paint([0.5, 0, 0]), { sheen }, MATTE, [[0, 0, 255, 255]]);
  for (const [k, expected] of [0.42, 0, 0.16].entries()) expect(decode(pixel[k])).toBeCloseTo(expected, 1.6);
});

describe('glass', () => {
  const view = { ...MATTE, background: [0, 0, 0] };
  const transmission = { transmissionFactor: 1, transmissionTexture: FIRST };

  test.each([
    [255, 0, 0.3],
    [0, 0, 1],
    [255, 1, 1],
  ])('with %i in its map and %i of metal has an opacity of %f', async (red, metallicFactor, opacity) => {
    const [white] = await middleOf(paint([1, 1, 1], { metallicFactor }), { transmission }, view, [[red, 0, 0, 255]]);
    expect(decode(white)).toBeCloseTo(opacity, 1.6);
  });

  test('a volume tints by the law of Beer', async () => {
    const volume = { thicknessFactor: 1, attenuationDistance: 2, attenuationColor: [1, 0.25, 0] };
    const pixel = await middleOf(paint([1, 1, 1]), { transmission: { transmissionFactor: 1 }, volume }, view);
    for (const [k, left] of [1, 0.5, 0].entries()) expect(decode(pixel[k])).toBeCloseTo(0.65 * left, 1.6);
  });
});
