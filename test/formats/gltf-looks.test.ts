import { describe, expect, test } from 'vitest';
import { readGltf } from '../../src/formats/gltf/read-gltf.ts';
import { RefusalError } from '../../src/formats/reader.ts';
import { draw, PLAIN, sun } from '../render/support.ts';
import { GltfBuilder, instancesOf, openBytes } from '../support/gltf.ts';
import { decode } from '../support/reference-renderer.ts';

const CONTEXT = { readSideFile: async () => undefined, progress: async () => {} };
const QUAD = [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0];
const withMaterial = (material) => new GltfBuilder().show({ material: 0 }).with({ materials: [material] });
const notesOf = async (builder) => (await openBytes(builder.gltf())).notes;
const meshOf = (model) => instancesOf(model)[0].mesh;

describe('sides and facets', () => {
  test.each([
    [true, new GltfBuilder().show()],
    [true, withMaterial({})],
    [false, withMaterial({ doubleSided: true })],
  ])('single-sided is %s', async (expected, builder) => {
    expect(meshOf(await openBytes(builder.glb())).isSingleSided).toBe(expected);
  });

  test('the output of a converter is two-sided and smooth, and its extensions get no note', async () => {
    const glb = withMaterial({ extensions: { KHR_materials_clearcoat: { clearcoatFactor: 1 } } }).glb();
    const model = await readGltf(glb, CONTEXT, () => {});
    expect(meshOf(model)).toMatchObject({ isSingleSided: false, isFaceted: false });
    expect(model.notes).toEqual([]);
  });

  test.each(['phong', 'gouraud'])(
    'a morphed roof without normals has flat facets under %s shading',
    async (shading) => {
      const builder = new GltfBuilder();
      const targets = [{ POSITION: builder.accessor('VEC3', [0, 0, 0.2, 0, 0, 0.2, 0, 0, 0, 0, 0, 0]) }];
      const indices = builder.accessor('SCALAR', Uint8Array.of(0, 1, 2, 1, 0, 3));
      builder.show({ positions: [0, -1, 0, 0, 1, 0, -1, 0, 0, 1, 0, 0], indices, targets }, { weights: [1] });
      const picture = draw((await openBytes(builder.glb())).scene, { ...PLAIN, style: 'normals', shading });
      for (const x of [-0.7, -0.1, 0.1, 0.7]) {
        const normalX = (Math.sign(x) * 0.2) / Math.hypot(0.2, 1);
        expect(picture.pixelOf([x, 0, 0.1])[0] / 127.5 - 1).toBeCloseTo(normalX, 1.7);
      }
    },
  );
});

describe('materials', () => {
  /** The middle of a square, with each texture one pixel of these bytes. */
  async function middleOf(material, view, { texel = [], color = undefined } = {}) {
    const builder = new GltfBuilder();
    const TEXCOORD_0 = builder.accessor(
      'VEC2',
      QUAD.filter((_, i) => i % 3 < 2),
    );
    const COLOR_0 = color && builder.accessor('VEC3', Array(6).fill(color).flat());
    builder.show({ positions: QUAD, attributes: { TEXCOORD_0, COLOR_0 }, material: 0 }).with({ materials: [material] });
    const model = await openBytes(builder.glb());
    const { normalMap, occlusionMap } = instancesOf(model)[0].materials[0];
    for (const map of [normalMap, occlusionMap])
      if (map) map.texture.levels = [{ width: 1, height: 1, data: Uint8Array.from(texel) }];
    return draw(model.scene, { ...PLAIN, ortho: true, ...view }).at(24, 24);
  }

  test('unlit vertex colors show as they are, times the base color', async () => {
    const material = {
      extensions: { KHR_materials_unlit: {} },
      pbrMetallicRoughness: { baseColorFactor: [1, 0.5, 1, 1] },
    };
    const pixel = await middleOf(material, { lights: [sun([1, 0, 0.2])] }, { color: [0.2, 0.8, 0] });
    for (const [k, expected] of [0.2, 0.4, 0].entries()) expect(decode(pixel[k])).toBeCloseTo(expected, 2);
  });

  test('a body color replaces an unlit one', async () => {
    const view = { bodyColor: [1, 0, 0], lights: [sun([0, 0, 1])] };
    expect(await middleOf({ extensions: { KHR_materials_unlit: {} } }, view)).toEqual([255, 0, 0, 255]);
  });

  test.each([0.25, 1, 3])('a normal map is scaled by %s', async (scale) => {
    const [red] = await middleOf(
      { normalTexture: { index: 0, scale } },
      { style: 'normals' },
      { texel: [204, 128, 230, 255] },
    );
    expect(red / 127.5 - 1).toBeCloseTo((0.6 * scale) / Math.hypot(0.6 * scale, 0.804), 1.7);
  });

  test('an occlusion map dims ambient light by its strength, and no other light', async () => {
    const material = { occlusionTexture: { index: 0, strength: 0.5 }, pbrMetallicRoughness: { metallicFactor: 0 } };
    const view = { illumination: 'lambert', ambient: 0.5, lights: [sun([0, 0, 1], [0.25, 0.25, 0.25])] };
    const [red] = await middleOf(material, view, { texel: [51, 255, 255, 255] });
    expect(decode(red)).toBeCloseTo(0.25 + 0.5 * (1 + 0.5 * (0.2 - 1)), 2);
  });

  test.each([
    [{}, 0.04],
    [{ KHR_materials_ior: { ior: 2 } }, 1 / 9],
    [{ KHR_materials_specular: { specularFactor: 0.25, specularColorFactor: [2, 2, 2] } }, 0.02],
  ])('the specularity of a non-metal follows %o', async (extensions, specularity) => {
    const material = { extensions, pbrMetallicRoughness: { metallicFactor: 0, roughnessFactor: 0.1 } };
    const [red] = await middleOf(material, { illumination: 'phong', lights: [sun([1, 0, 1])] });
    expect(decode(red)).toBeCloseTo((1 - specularity) * Math.SQRT1_2, 2);
  });
});

describe('notes', () => {
  const prefixed = (extensions) =>
    Object.fromEntries(Object.entries(extensions).map(([name, fields]) => [`KHR_materials_${name}`, fields]));
  const MAP = { index: 0 };

  test.each([
    [{ clearcoat: { clearcoatFactor: 1 } }, 'drew 2 materials without KHR_materials_clearcoat'],
    [{ iridescence: { iridescenceFactor: 1 } }, 'drew 2 materials without KHR_materials_iridescence'],
    [{ anisotropy: { anisotropyStrength: 1 } }, 'drew 2 materials without KHR_materials_anisotropy'],
    [{ velvet: {} }, 'drew 2 materials without KHR_materials_velvet'],
  ])('%j gets one, which counts the materials that are drawn', async (extensions, note) => {
    const builder = new GltfBuilder();
    const attributes = { TEXCOORD_0: builder.accessor('VEC2', [0, 0, 1, 0, 0, 1]) };
    for (const material of [0, 0, 1]) builder.show({ material, attributes });
    expect(await notesOf(builder.with({ materials: Array(3).fill({ extensions: prefixed(extensions) }) }))).toEqual([
      note,
    ]);
  });

  test('extensions that change nothing get none', async () => {
    const extensions = prefixed({
      sheen: { sheenColorTexture: MAP },
      clearcoat: { clearcoatFactor: 0, clearcoatRoughnessFactor: 0.03 },
      transmission: { transmissionTexture: MAP },
      volume: { thicknessFactor: 1 },
      dispersion: { dispersion: 1 },
      iridescence: {},
      ior: { ior: 1.45 },
      specular: { specularColorFactor: [2, 2, 2] },
    });
    expect(await notesOf(withMaterial({ extensions: { ...extensions, ACME_asset_id: {} } }))).toEqual([]);
  });

  test('a required extension that we lack is named once', async () => {
    const builder = withMaterial({ extensions: prefixed({ clearcoat: { clearcoatFactor: 1 } }) });
    builder.with({ extensionsRequired: ['KHR_materials_clearcoat', 'EXT_texture_astc', 'KHR_materials_unlit'] });
    expect(await notesOf(builder)).toEqual([
      'drew 1 material without KHR_materials_clearcoat',
      'shown without EXT_texture_astc, which the file requires',
    ]);
  });

  test('scenes with other content, lights and variants are counted', async () => {
    const builder = new GltfBuilder().show({}, { extensions: { KHR_lights_punctual: { light: 0 } } }).show();
    const scenes = [{ nodes: [0] }, { nodes: [1] }, { nodes: [0] }, {}];
    expect(
      await notesOf(builder.with({ scenes, extensions: { KHR_materials_variants: { variants: [{}, {}] } } })),
    ).toEqual([
      'left out 1 other scene',
      'left out 1 light of KHR_lights_punctual',
      'left out 2 variants of KHR_materials_variants',
    ]);
  });

  test('splats, lost materials and short attributes are counted', async () => {
    const builder = new GltfBuilder().show({ mode: 0, extensions: { KHR_gaussian_splatting: {} } });
    builder.show({ material: 3, attributes: { NORMAL: builder.accessor('VEC3', [0, 0, 1]) } });
    expect((await notesOf(builder)).sort()).toEqual([
      'drew 1 primitive without a material, as it is missing',
      'drew 3 splats as plain points, without KHR_gaussian_splatting',
      'left out 1 vertex attribute with too few values',
    ]);
  });
});

describe('side files', () => {
  const withBuffers = (builder, ...more) => {
    const json = JSON.parse(builder.gltf().toString());
    return Buffer.from(JSON.stringify({ ...json, buffers: [...json.buffers, ...more] }));
  };

  test('a buffer that nothing uses is not read', async () => {
    const builder = new GltfBuilder().show();
    builder.json.bufferViews.push({ buffer: 1, byteLength: 8 });
    // A stride has the accessor unpacked, which goes through all views.
    builder.json.bufferViews[0].byteStride = 12;
    builder.accessor('SCALAR', [1], { bufferView: undefined });
    const readSideFile = () => Promise.reject(new RefusalError('refused'));
    const model = await readGltf(withBuffers(builder, { uri: 'gone.bin', byteLength: 8 }), {
      ...CONTEXT,
      readSideFile,
    });
    expect(meshOf(model).triangles).toHaveLength(3);
  });

  test('the fallback of a meshopt view need not exist', async () => {
    const { MeshoptEncoder } = await import('meshoptimizer/encoder');
    await MeshoptEncoder.ready;
    const positions = Float32Array.from(QUAD);
    const packed = MeshoptEncoder.encodeGltfBuffer(new Uint8Array(positions.buffer), 6, 12, 'ATTRIBUTES');
    const builder = new GltfBuilder();
    const extensions = {
      EXT_meshopt_compression: { buffer: 0, byteLength: packed.length, byteStride: 12, count: 6, mode: 'ATTRIBUTES' },
    };
    const bufferView = builder.view(packed, { buffer: 1, byteLength: 72, byteStride: 12, extensions });
    builder.json.accessors.push({ bufferView, type: 'VEC3', componentType: 5126, count: 6 });
    builder.show({ attributes: { POSITION: 0 } });
    expect(meshOf(await openBytes(withBuffers(builder, { uri: 'fallback.bin', byteLength: 72 }))).positions).toEqual(
      positions,
    );
  });

  test('a refused buffer fails with the reason', async () => {
    const readSideFile = (name) => Promise.reject(new RefusalError(`${name} is hidden`));
    await expect(readGltf(new GltfBuilder().show().gltf('.key.bin'), { ...CONTEXT, readSideFile })).rejects.toThrow(
      /^\.key\.bin is hidden$/,
    );
  });

  const images = [{ uri: 'old%20wall.png' }, null, { uri: 'data:,' }];
  test.each([
    ['a missing buffer', new GltfBuilder().show().with({ images }).gltf('a.bin'), ['a.bin']],
    ['a cut-off GLB', new GltfBuilder().show().with({ images }).glb().subarray(0, -4), []],
    ['version 1', Buffer.from(JSON.stringify({ asset: { version: '1.0' }, images: { wall: images[0] } })), []],
  ])('every name is mentioned, even with %s', async (_, bytes, buffers) => {
    const names = [];
    await expect(readGltf(bytes, { ...CONTEXT, mention: (name) => names.push(name) })).rejects.toThrow();
    expect(names).toEqual([...buffers, 'old wall.png', 'old%20wall.png']);
  });
});
