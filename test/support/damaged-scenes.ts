// Small glTF and 3MF files that use most of each reader, and ways to damage them.
import { InputError } from '../../src/base/errors.ts';
import { NO_VALUE } from '../../src/geometry/mesh.ts';
import { encodePng } from '../../src/image/png.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { resolveView } from '../../src/scene/view.ts';
import { modelXml, squareXml } from './3mf.ts';
import { GltfBuilder, instancesOf, openBytes } from './gltf.ts';

const PNG = encodePng({ width: 2, height: 1, data: Uint8Array.of(255, 0, 0, 255, 0, 255, 0, 99) });

export function richGltf() {
  const file = new GltfBuilder();
  const triples = file.accessor('VEC3', [0, 0, 1, 0, 1, 0, 1, 0, 0]);
  const attributes = {
    NORMAL: triples,
    COLOR_0: triples,
    TEXCOORD_0: file.accessor('VEC2', [0, 0, 1, 0, 0, 1]),
    JOINTS_0: file.accessor('VEC4', new Uint8Array(12)),
    WEIGHTS_0: file.accessor('VEC4', new Uint8Array(12).fill(64), { normalized: true }),
  };
  const indices = file.accessor('SCALAR', Uint16Array.of(0, 1, 2));
  const sparse = { count: 1, indices: { bufferView: 4, componentType: 5123 }, values: { bufferView: 0 } };
  const targets = [{ POSITION: file.accessor('VEC3', new Float32Array(9), { sparse }) }];
  const texture = { index: 0, extensions: { KHR_texture_transform: { scale: [2, 2], rotation: 1 } } };
  file.show({ attributes, indices, targets, material: 0, mode: 4 }, { skin: 0, weights: [0.5] });
  const instancing = { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: triples } } };
  file.json.nodes.push({ children: [0], scale: [1, 2, 3] }, { mesh: 0, extensions: instancing });
  file.animate(1, 'rotation', [0, 1], 'VEC4', [0, 0, 0, 1, 0, 1, 0, 0], 'LINEAR');
  return file.with({
    scenes: [{ nodes: [1, 2] }],
    skins: [{ joints: [1] }],
    materials: [{ alphaMode: 'BLEND', emissiveFactor: [1, 0, 0], pbrMetallicRoughness: { baseColorTexture: texture } }],
    textures: [{ source: 0, sampler: 0 }],
    samplers: [{ wrapS: 33648 }],
    images: [{ bufferView: file.view(PNG) }],
  });
}

export const RICH_3MF = {
  '3D/3dmodel.model': modelXml(
    '<basematerials id="5"><base name="a" displaycolor="#FF0000"/></basematerials><m:texture2d id="6" path="/t.png"/>' +
      '<m:texture2dgroup id="7" texid="6"><m:tex2coord u="0" v="1"/><m:tex2coord u="1" v="0"/></m:texture2dgroup>' +
      '<m:compositematerials id="9" matid="5" matindices="0"><m:composite values="1"/></m:compositematerials>' +
      '<m:multiproperties id="8" pids="9 7"><m:multi pindices="0 1"/></m:multiproperties>' +
      squareXml('id="2" pid="5" pindex="0"', ['paint_color="1C01"', 'pid="8" p1="0" p2="0"']) +
      '<object id="1"><components><component objectid="2" transform="1 0 0 0 1 0 0 0 1 2 0 0"/></components></object>',
  ),
  'Metadata/Slic3r_PE_model.config':
    '<config><object id="2"><volume firstid="0" lastid="0"><metadata key="extruder" value="2"/></volume></object></config>',
  'Metadata/Slic3r_PE.config': '; filament_colour = #FF0000;#00FF00',
  't.png': PNG,
};

export const WRONG_VALUES = [
  null,
  undefined,
  -1,
  0,
  1,
  2,
  0.5,
  1e9,
  1e300,
  '',
  'length',
  'constructor',
  true,
  [],
  [0],
  [null],
  {},
];
export const WRONG_WORDS = ['', '-1', '0', '1', '2', '7', '0.5', '4294967296', '1e300', 'NaN', 'x', '&', '<'];

/** Every object or list in a JSON value, with each of its keys. */
export const placesIn = (value) =>
  Object.entries(value).flatMap(([key, inner]) => [
    [value, key],
    ...(inner && typeof inner === 'object' ? placesIn(inner) : []),
  ]);

function checkMesh({ mesh, materials }) {
  const count = mesh.positions.length / 3;
  const used = new Set([...mesh.triangles, ...mesh.lines, ...mesh.points]);
  if (used.size !== count || [...used].some((index) => index >= count)) throw new Error('bad indices');
  if (!mesh.positions.every(Number.isFinite)) throw new Error('bad positions');
  if (mesh.parts.some((part) => !materials[part.material])) throw new Error('no material');
  for (const [name, width] of Object.entries({ normals: 3, uvs: 2, bodyColors: 3 })) {
    const { values, indices } = mesh[name] ?? { indices: [] };
    const fits = indices?.every((index) => index === NO_VALUE || index < values.length / width);
    if (!(fits ?? values.length === count * width)) throw new Error(`bad ${name}`);
  }
}

const renderer = new Renderer();

/** Says whether the file gave a picture or one clear line, and throws for anything else. */
export async function outcomeOf(bytes) {
  try {
    const model = await openBytes(bytes);
    await model.loadTextures();
    instancesOf(model, { clip: 0, time: 0.5 }).forEach(checkMesh);
    renderer.render(model.scene, resolveView(model.scene, {}), { width: 4, height: 4, pixelAspect: 1 });
    return 'picture';
  } catch (error) {
    if (error instanceof InputError && !error.message.includes('\n')) return 'refused';
    throw error;
  }
}
