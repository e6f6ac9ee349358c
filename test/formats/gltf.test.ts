import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import { describe, expect, test } from 'vitest';
import { sceneArea } from '../../src/analysis/measure.ts';
import { encodePng } from '../../src/image/png.ts';
import { sampleTexture } from '../../src/image/sample-texture.ts';
import { DEFAULT_MATERIAL } from '../../src/scene/material.ts';
import { compressedSquare } from '../support/codecs.ts';
import { GltfBuilder, instancesOf, openBytes, placedPoints } from '../support/gltf.ts';

const TRIANGLE = [
  [0, 0, 0],
  [1, 0, 0],
  [0, 1, 0],
];
const QUARTER_TURN = [0, 0, Math.SQRT1_2, Math.SQRT1_2];
const open = (file, sideFiles) => openBytes(file.glb(), sideFiles);
const first = async (file) => instancesOf(await open(file))[0];
const points = async (file, moment) =>
  placedPoints(await open(file), moment)
    .flat()
    .join(' ');

describe('containers', () => {
  const file = new GltfBuilder().show();
  const text = file.gltf().toString();

  test.each([
    ['GLB', file.glb()],
    ['GLB with bytes after it', Buffer.concat([file.glb(), Buffer.from('\n')])],
    ['GLB at an odd address', Buffer.concat([Buffer.of(0), file.glb()]).subarray(1)],
    ['a data URI', Buffer.from(text)],
    ['a byte order mark', Buffer.from(`\ufeff${text}`)],
    ['UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['an escaped name', file.gltf('my%20data.bin')],
    ['a name that only looks escaped', file.gltf('100%41.bin')],
  ])('%s', async (_, bytes) => {
    const model = await openBytes(bytes, { 'my data.bin': file.binary, '100%41.bin': file.binary });
    expect(placedPoints(model)).toEqual(TRIANGLE);
    expect(model.notes).toEqual([]);
  });

  test('a missing buffer is named', () => expect(openBytes(file.gltf('lost.bin'))).rejects.toThrow(/lost\.bin/));

  test('an unknown required extension is a note', async () => {
    const { notes } = await open(new GltfBuilder().show().with({ extensionsRequired: ['X_new', 'KHR_materials_ior'] }));
    expect(notes).toEqual(['shown without X_new, which the file requires']);
  });

  test.each([KHRDracoMeshCompression, EXTMeshoptCompression])('$EXTENSION_NAME', async (extension) => {
    const bytes = await compressedSquare(extension);
    expect(sceneArea((await openBytes(bytes)).scene)).toBeCloseTo(4, 3);
  });
});

describe('geometry', () => {
  test.each([
    [0, 'points', [0, 1, 2, 3]],
    [1, 'lines', [0, 1, 2, 3]],
    [2, 'lines', [0, 1, 1, 2, 2, 3, 3, 0]],
    [3, 'lines', [0, 1, 1, 2, 2, 3]],
    [4, 'triangles', [0, 1, 2]],
    [5, 'triangles', [0, 1, 2, 1, 3, 2]],
    [6, 'triangles', [1, 2, 0, 2, 3, 0]],
  ])('mode %i', async (mode, kind, indices) => {
    const { mesh } = await first(new GltfBuilder().show({ mode, positions: [...TRIANGLE.flat(), 1, 1, 0] }));
    expect([...mesh[kind]]).toEqual(indices);
  });

  test('unused and broken vertices go, and the others keep their attributes', async () => {
    const file = new GltfBuilder();
    const attributes = { TEXCOORD_0: file.accessor('VEC2', [0, 0, 1, 1, 2, 2, 3, 3, 4, 4]) };
    const indices = file.accessor('SCALAR', Uint8Array.of(1, 3, 4, 1, 2, 3));
    const model = await open(
      file.show({ attributes, indices, positions: [9, 9, 9, 0, 0, 0, NaN, 0, 0, 1, 0, 0, 0, 1, 0] }),
    );
    expect(placedPoints(model)).toEqual(TRIANGLE);
    expect([...instancesOf(model)[0].mesh.uvs.values]).toEqual([1, 1, 3, 3, 4, 4]);
    expect(model.notes).toEqual(['left out 1 face with a coordinate that is not a number']);
  });

  test('quantized, interleaved and sparse positions', async () => {
    const file = new GltfBuilder();
    const bufferView = file.view(Int8Array.of(0, 0, 0, 9, 127, 0, 0, 9, 0, -128, 0, 9), { byteStride: 4 });
    const indices = { bufferView: file.view(Uint8Array.of(0)), componentType: 5121 };
    const sparse = { count: 1, indices, values: { bufferView: file.view(Int8Array.of(0, 0, 127)) } };
    const POSITION = file.accessor('VEC3', new Int8Array(9), { bufferView, sparse, normalized: true });
    expect(await points(file.show({ attributes: { POSITION } }))).toBe('0 0 1 1 0 0 0 -1 0');
  });

  test('a node scales, turns, then moves, inside its parent, whose shear is kept', async () => {
    const file = new GltfBuilder().show({}, { scale: [2, -1, 1], rotation: QUARTER_TURN, translation: [0, 0, 5] });
    file.json.nodes.push({ children: [0], matrix: [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 10, 0, 0, 1] });
    expect(await points(file)).toBe('10 0 5 12 2 5 11 0 5');
  });

  test('GPU instances lie inside their node', async () => {
    const file = new GltfBuilder();
    const attributes = {
      TRANSLATION: file.accessor('VEC3', [0, 0, 0, 0, 0, 3]),
      ROTATION: file.accessor('VEC4', [0, 0, 0, 1, ...QUARTER_TURN]),
      SCALE: file.accessor('VEC3', [1, 1, 1, 2, 1, 1]),
    };
    file.show({}, { translation: [5, 0, 0], extensions: { EXT_mesh_gpu_instancing: { attributes } } });
    expect(await points(file)).toBe('5 0 0 6 0 0 5 1 0 5 0 3 5 2 3 4 0 3');
  });

  test('only the chosen scene is shown', async () => {
    const file = new GltfBuilder().show({}, { translation: [7, 0, 0] }).show();
    expect(placedPoints(await open(file.with({ scene: 1, scenes: [{ nodes: [0] }, { nodes: [1] }] })))).toEqual(
      TRIANGLE,
    );
  });
});

describe('animation', () => {
  test('a turn is spherical, and the default pose is the file’s own', async () => {
    const file = new GltfBuilder().show().animate(0, 'rotation', [0, 3], 'VEC4', [0, 0, 0, 1, ...QUARTER_TURN]);
    expect((await open(file)).scene.clips).toEqual([{ name: 'rotation', duration: 3 }]);
    expect(await points(file, { clip: 0, time: 1 })).toBe('0 0 0 0.86603 0.5 0 -0.5 0.86603 0');
    expect(await points(file)).toBe('0 0 0 1 0 0 0 1 0');
  });

  test('morph targets have default and animated weights', async () => {
    const file = new GltfBuilder();
    const targets = [{ POSITION: file.accessor('VEC3', [0, 0, 4, 0, 0, 0, 0, 0, 0]) }];
    file.show({ targets }, { weights: [0.25] }).animate(0, 'weights', [0, 1], 'SCALAR', [0, 1]);
    expect(await points(file)).toBe('0 0 1 1 0 0 0 1 0');
    expect(await points(file, { clip: 0, time: 0.75 })).toBe('0 0 3 1 0 0 0 1 0');
  });

  test('joints move a skin, and its own node does not', async () => {
    const file = new GltfBuilder();
    const attributes = {
      NORMAL: file.accessor('VEC3', [1, 0, 0, 1, 0, 0, 1, 0, 0]),
      JOINTS_0: file.accessor('VEC4', Uint8Array.of(0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0)),
      WEIGHTS_0: file.accessor('VEC4', [1, 0, 0, 0, 3, 3, 0, 0, 1, 0, 0, 0]),
    };
    const moved = (x) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1];
    file.show({ attributes }, { skin: 0, translation: [50, 0, 0] });
    file.json.nodes.push({ children: [2], translation: [0, 0, 2] }, { translation: [1, 0, 0] });
    file.with({ skins: [{ joints: [1, 2], inverseBindMatrices: file.accessor('MAT4', [...moved(0), ...moved(-1)]) }] });
    file.animate(2, 'rotation', [0], 'VEC4', QUARTER_TURN);
    expect(await points(file)).toBe('0 0 2 1 0 2 0 1 2');
    const bent = { clip: 0, time: 0 };
    expect(await points(file, bent)).toBe('0 0 2 1 0 2 0 -1 2');

    const model = await open(file);
    const [{ mesh }] = instancesOf(model, bent);
    expect(mesh.normals.values[7]).toBeCloseTo(1);
    expect(mesh.triangles).toBe(mesh.rest.triangles);
    expect(instancesOf(model, { ...bent })[0].mesh).toBe(mesh);
  });

  test('a channel with too few values is left out', async () => {
    const model = await open(new GltfBuilder().show().animate(0, 'scale', [0, 1], 'VEC3', [2, 2, 2]));
    expect(placedPoints(model, { clip: 0, time: 1 })).toEqual(TRIANGLE);
    expect(model.notes).toEqual(['left out 1 unsupported or damaged animation channel']);
  });
});

describe('materials', () => {
  const RED_OVER_BLUE = encodePng({ width: 1, height: 2, data: Uint8Array.of(255, 0, 0, 255, 0, 0, 255, 255) });

  function withMaterial(material, attributesOf = () => ({})) {
    const file = new GltfBuilder();
    const attributes = { TEXCOORD_0: file.accessor('VEC2', [0, 0, 1, 0, 0, 1]), ...attributesOf(file) };
    const pictures = { textures: [{ source: 0 }], images: [{ uri: 'a.png' }] };
    return file.show({ attributes, material: 0 }).with({ materials: [material], ...pictures });
  }

  function sampled(map, u, v, isColor = true) {
    const out = new Float64Array(4);
    sampleTexture(map, Float64Array.of(u, v, 0, 0, 0, 0), isColor, out);
    return [...out.subarray(0, 3)];
  }

  test.each([
    [
      { pbrMetallicRoughness: { baseColorFactor: [1, 0.5, 0, 0], roughnessFactor: 0.5 } },
      { bodyColor: [1, 0.5, 0], metallic: 1, roughness: 0.25, opacity: 1 },
    ],
    [
      { alphaMode: 'MASK', alphaCutoff: 0.2 },
      { alphaMode: 'mask', alphaCutoff: 0.2 },
    ],
    [
      { emissiveFactor: [1, 0.5, 0], extensions: { KHR_materials_emissive_strength: { emissiveStrength: 4 } } },
      { emission: [4, 2, 0] },
    ],
    [{ extensions: { KHR_materials_unlit: {} } }, { bodyColor: [1, 1, 1], isUnlit: true, specularity: 0 }],
    [
      { extensions: { KHR_materials_pbrSpecularGlossiness: { diffuseFactor: [0, 1, 0, 1], glossinessFactor: 0.5 } } },
      { bodyColor: [0, 1, 0], metallic: 0, roughness: 0.25 },
    ],
    [{ extensions: { KHR_materials_transmission: { transmissionFactor: 1 } } }, { alphaMode: 'blend' }],
  ])('%j', async (material, expected) => {
    expect((await first(withMaterial(material))).materials[0]).toMatchObject(expected);
  });

  test('vertex colors are multiplied by the base color', async () => {
    const colors = (file) => ({
      COLOR_0: file.accessor('VEC4', new Uint16Array(12).fill(65535), { normalized: true }),
    });
    const { mesh } = await first(withMaterial({ pbrMetallicRoughness: { baseColorFactor: [1, 0.5, 0, 1] } }, colors));
    expect([...mesh.bodyColors.values]).toEqual([1, 0.5, 0, 1, 0.5, 0, 1, 0.5, 0]);
  });

  test('v runs down the picture, after the texture transform, in the set that the map names', async () => {
    const baseColorTexture = {
      index: 0,
      extensions: { KHR_texture_transform: { texCoord: 1, rotation: -Math.PI / 2 } },
    };
    const second = (file) => ({ TEXCOORD_1: file.accessor('VEC2', [5, 5, 6, 6, 7, 7]) });
    const model = await open(withMaterial({ pbrMetallicRoughness: { baseColorTexture } }, second), {
      'a.png': RED_OVER_BLUE,
    });
    await model.loadTextures();
    const [{ mesh, materials }] = instancesOf(model);
    expect(mesh.uvs.values[0]).toBe(5);
    expect(sampled(materials[0].bodyMap, 0.25, 0)).toEqual([1, 0, 0]);
    expect(sampled(materials[0].bodyMap, 0.75, 0)).toEqual([0, 0, 1]);
  });

  test('without its pictures a surface is plain clay that neither glows nor is metal', async () => {
    const info = { index: 0 };
    const pbrMetallicRoughness = { baseColorTexture: info, metallicRoughnessTexture: info };
    const model = await open(withMaterial({ pbrMetallicRoughness, emissiveFactor: [1, 1, 1], emissiveTexture: info }));
    await model.loadTextures();
    const [material] = instancesOf(model)[0].materials;
    expect(sampled(material.bodyMap, 0, 0)[0]).toBeCloseTo(DEFAULT_MATERIAL.bodyColor[0], 2);
    expect(sampled(material.emissionMap, 0, 0)).toEqual([0, 0, 0]);
    expect(sampled(material.metalRoughnessMap, 0, 0, false)[2]).toBe(0);
    expect(model.notes).toEqual(['1 texture is missing: a.png']);
  });
});

describe('refusals', () => {
  const chain = (length, children) => (json) => {
    for (let i = 0; i < length; i++) json.nodes.push({ children: children(i) });
  };
  const packed = {
    EXT_meshopt_compression: { buffer: 0, byteLength: 4, count: 1e8, byteStride: 12, mode: 'ATTRIBUTES' },
  };

  test.each([
    [/version 1.0/, (json) => Object.assign(json.asset, { version: '1.0' })],
    [/promises 1000000000 values/, (json) => Object.assign(json.accessors[0], { count: 1e9 })],
    [/200 times/, (json) => Object.assign(json.accessors[0], { count: 1e8, bufferView: undefined })],
    [/200 times/, (json) => Object.assign(json.bufferViews[0], { extensions: packed })],
    [/buffer 0 is cut off/, (json) => Object.assign(json.bufferViews[0], { byteLength: 1e9 })],
    [/mesh 7, which does not exist/, (json) => Object.assign(json.nodes[0], { mesh: 7 })],
    [/cycle/, (json) => Object.assign(json.nodes[0], { children: [0] })],
    [/1,000 nodes deep/, chain(5000, (i) => [i])],
    [/10 million node instances/, chain(60, (i) => [i, i])],
  ])('%s', (message, damage) => {
    const file = new GltfBuilder().show();
    damage(file.json);
    return expect(open(file)).rejects.toThrow(message);
  });

  test('nodes and joints just within the limit are read', async () => {
    const file = new GltfBuilder();
    const ones = file.accessor('VEC4', new Array(12).fill(1));
    file.show({ attributes: { JOINTS_0: ones, WEIGHTS_0: ones } }, { skin: 0 }).with({ skins: [{ joints: [0, 0] }] });
    chain(998, (i) => [i])(file.json);
    expect(placedPoints(await open(file))).toEqual(TRIANGLE);
  });

  test('morph targets that multiply one accessor', () => {
    const file = new GltfBuilder().show({
      positions: new Float32Array(90_000),
      targets: new Array(5000).fill({ POSITION: 0 }),
    });
    return expect(open(file)).rejects.toThrow(/200 times/);
  });

  test('an index out of range', () => {
    const file = new GltfBuilder();
    return expect(open(file.show({ indices: file.accessor('SCALAR', Uint8Array.of(0, 1, 3)) }))).rejects.toThrow(
      /index 3/,
    );
  });
});
