// An FBX geometry, with its polygons, its skin and its blend shapes.

import { finish } from '../../../base/steps.ts';
import { perCorner, sequence } from '../../../geometry/arrays.ts';
import type { Run } from '../../../geometry/draft.ts';
import { type Attribute, NO_VALUE } from '../../../geometry/mesh.ts';
import { linearizeColors } from '../../colors.ts';
import type { LoadedShape } from '../shapes.ts';
import { arrayOf, type FbxDocument, type FbxNode, recordsOf } from './document.ts';

const MOST_INFLUENCES = 8;
/** About what a blend shape takes besides its offsets. */
const CHANNEL_BYTES = 1000;

export interface FbxShape {
  readonly shape: LoadedShape;
  /** One for each of the skin's joints but the last, which holds the vertices that no bone moves. */
  readonly clusters: readonly FbxNode[];
  /** One for each morph target. */
  readonly channels: readonly FbxNode[];
}

/** The last corner of a polygon, or of a line, has its bits flipped. */
function polygonsOf(listed: ArrayLike<number>): { corners: Uint32Array; faceSizes: Uint32Array } {
  const corners = new Uint32Array(listed.length);
  const sizes: number[] = [];
  for (let i = 0, start = 0; i < listed.length; i++) {
    corners[i] = listed[i] < 0 ? ~listed[i] : listed[i];
    if (listed[i] >= 0 && i < listed.length - 1) continue;
    sizes.push(i + 1 - start);
    start = i + 1;
  }
  return { corners, faceSizes: Uint32Array.from(sizes) };
}

/** The layer of a kind that has the name `wanted`, or else the first. Its values may belong to corners, vertices or polygons, and may have indices. */
function layerOf(
  geometry: FbxNode,
  kind: string,
  name: string,
  polygons: ReturnType<typeof polygonsOf>,
  wanted?: string,
): Attribute | undefined {
  const layers = recordsOf(geometry, `LayerElement${kind}`);
  const layer = layers.find(({ Name }) => wanted && Name === wanted) ?? layers[0];
  const values = Float32Array.from(arrayOf(layer, name));
  if (values.length === 0) return undefined;
  const { corners, faceSizes } = polygons;
  const mapping = String(layer.MappingInformationType);
  const places = mapping.startsWith('ByVert')
    ? corners.slice()
    : mapping === 'ByPolygon'
      ? perCorner(sequence(faceSizes.length), faceSizes)
      : mapping === 'AllSame'
        ? new Uint32Array(corners.length)
        : sequence(corners.length);
  const table = arrayOf(layer, `${name}Index` in layer ? `${name}Index` : `${kind}Index`);
  const isIndexed = layer.ReferenceInformationType !== 'Direct' && table.length > 0;
  return { values, indices: isIndexed ? places.map((place) => table[place] ?? NO_VALUE) : places };
}

function runsOf(geometry: FbxNode, faceCount: number): Run[] {
  const [layer] = recordsOf(geometry, 'LayerElementMaterial');
  const materials = arrayOf(layer, 'Materials');
  const runs: Run[] = [];
  for (let face = 0; face < (layer?.MappingInformationType === 'ByPolygon' ? faceCount : 1); face++) {
    const material = Math.max(materials[face] ?? materials[materials.length - 1] ?? 0, 0);
    if (material !== runs.at(-1)?.material)
      runs.push({ name: '', material, firstFace: face, firstLine: 0, firstPoint: 0 });
  }
  return runs;
}

function skinOf(clusters: readonly FbxNode[], vertexCount: number): LoadedShape['skin'] {
  const lists = Array.from({ length: vertexCount }, (): [joint: number, weight: number][] => []);
  for (const [joint, cluster] of clusters.entries()) {
    const [vertices, shares] = [arrayOf(cluster, 'Indexes'), arrayOf(cluster, 'Weights')];
    for (let i = 0; i < vertices.length; i++) if (shares[i] > 0) lists[vertices[i]]?.push([joint, shares[i]]);
  }
  const perVertex = Math.min(
    lists.reduce((most, { length }) => Math.max(most, length), 1),
    MOST_INFLUENCES,
  );
  const influences = new Uint32Array(perVertex * vertexCount);
  const weights = new Float32Array(influences.length);
  for (const [vertex, list] of lists.entries()) {
    if (list.length === 0) list.push([clusters.length, 1]);
    for (const [k, [joint, weight]] of list
      .sort((a, b) => b[1] - a[1])
      .slice(0, perVertex)
      .entries()) {
      influences[vertex * perVertex + k] = joint;
      weights[vertex * perVertex + k] = weight;
    }
  }
  return { influences, weights };
}

function targetOf(blendShape: FbxNode | undefined, length: number): Float32Array {
  const [vertices, offsets] = [arrayOf(blendShape, 'Indexes'), arrayOf(blendShape, 'Vertices')];
  const target = new Float32Array(length);
  for (let i = 0; i < 3 * vertices.length; i++) target[3 * vertices[Math.floor(i / 3)] + (i % 3)] = offsets[i] || 0;
  return target;
}

function lineShape(geometry: FbxNode): LoadedShape {
  const listed = Array.from(arrayOf(geometry, 'PointsIndex'));
  const ends = listed.slice(1).flatMap((next, i) => (listed[i] < 0 ? [] : [listed[i], next < 0 ? ~next : next]));
  return { positions: Float64Array.from(arrayOf(geometry, 'Points')), lines: Uint32Array.from(ends) };
}

export function readFbxShape(geometry: FbxNode, { childrenOf, spend }: FbxDocument, uvSet?: string): FbxShape {
  if (geometry.attrType === 'Line') return { shape: lineShape(geometry), clusters: [], channels: [] };
  const listed = Float64Array.from(arrayOf(geometry, 'Vertices'));
  const positions = listed.subarray(0, listed.length - (listed.length % 3));
  const polygons = polygonsOf(arrayOf(geometry, 'PolygonVertexIndex'));
  const rgba = layerOf(geometry, 'Color', 'Colors', polygons);
  const bodyColors = rgba && { ...rgba, values: rgba.values.filter((_, i) => i % 4 < 3) };
  if (bodyColors) finish(linearizeColors(bodyColors));

  const partsOf = (parent: FbxNode): FbxNode[] => [...new Set(childrenOf(parent, 'Deformer'))];
  const deformers = (type: string): FbxNode[] => partsOf(geometry).filter(({ attrType }) => attrType === type);
  const clusters = deformers('Skin')
    .slice(0, 1)
    .flatMap(partsOf)
    .filter((each) => childrenOf(each, 'Model').length > 0);
  const channels = deformers('BlendShape').flatMap(partsOf);
  spend(channels.length * (4 * positions.length + CHANNEL_BYTES));
  // A channel's last shape is the one at full weight.
  const targets = channels.map((channel) => targetOf(childrenOf(channel, 'Geometry').at(-1), positions.length));
  const shape: LoadedShape = {
    positions,
    ...polygons,
    normals: layerOf(geometry, 'Normal', 'Normals', polygons),
    uvs: layerOf(geometry, 'UV', 'UV', polygons, uvSet),
    bodyColors,
    runs: runsOf(geometry, polygons.faceSizes.length),
    skin: clusters.length > 0 ? skinOf(clusters, positions.length / 3) : undefined,
    targets: targets.length > 0 ? targets : undefined,
  };
  return { shape, clusters, channels };
}
