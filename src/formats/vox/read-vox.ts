// MagicaVoxel. three.js's loader shows hidden layers, and puts models of an odd size half a voxel out of place.

import { InputError } from '../../base/errors.ts';
import { assembleMesh } from '../../geometry/assemble.ts';
import { createMesh } from '../../geometry/mesh.ts';
import { LINEAR_OF_BYTE } from '../../image/color.ts';
import { type Matrix, translation } from '../../math/matrix.ts';
import { vectorAt } from '../../math/vector.ts';
import { createNode, createScene, type SceneNode } from '../../scene/scene.ts';
import { checkDepth } from '../limits.ts';
import { type ParsedModel, type ReadContext, runWithPauses } from '../reader.ts';
import { Tally } from '../tally.ts';
import { readVoxChunks, type VoxNode } from './chunks.ts';
import { VoxelGrid } from './surface.ts';

const ANIMATION_NOTE = 'showing only the first frame of {animation}';
const NO_TURN = 0b100;

/** A turn is a byte: the columns of the ones in the first two rows, in two bits each, and then each row's sign. */
function placeOf({ frames: [frame] = [] }: VoxNode): Matrix {
  const matrix = translation(vectorAt((frame?.get('_t') ?? '0 0 0').trim().split(/\s+/).map(Number)));
  const turn = Number(frame?.get('_r') ?? NO_TURN);
  const columns = [turn & 3, (turn >> 2) & 3, 3 - (turn & 3) - ((turn >> 2) & 3)];
  if (columns.toSorted().join('') !== '012' || !matrix.every(Number.isFinite)) {
    throw new InputError('a node has a damaged move or turn');
  }
  for (const [row, column] of columns.entries()) {
    matrix[5 * row] = 0;
    matrix[4 * row + column] = turn & (16 << row) ? -1 : 1;
  }
  return matrix;
}

export async function readVox(bytes: Uint8Array, context: ReadContext): Promise<ParsedModel> {
  const file = readVoxChunks(bytes);
  const tally = new Tally();
  const grid = new VoxelGrid();
  const palette = Float32Array.from(file.palette.flat(), (byte) => LINEAR_OF_BYTE[byte]);
  const models = new Map<number, SceneNode>();
  // A node is listed as undefined while it is being built.
  const nodes = new Map<number, SceneNode | undefined>();

  async function modelNode(index: number): Promise<SceneNode> {
    const known = models.get(index);
    if (known) return known;
    if (!file.models[index]) throw new InputError(`model ${index} does not exist`);
    const { size, voxels } = file.models[index];
    const done = models.size / file.models.length;
    const draft = await runWithPauses(grid.surfaceOf(voxels, palette), context, done);
    const { mesh } = await runWithPauses(assembleMesh(draft), context, done);
    // A model turns about the corner of a voxel, at its middle or just below.
    const matrix = file.nodes.size > 0 ? translation(vectorAt(size.map((length) => -(length >> 1)))) : undefined;
    const node = createNode({
      matrix,
      mesh: mesh.triangles.length > 0 ? createMesh({ ...mesh, isFaceted: true }) : undefined,
    });
    models.set(index, node);
    return node;
  }

  /** A shape takes its name from the transform above it. */
  async function graphNode(id: number, depth: number, outerName = ''): Promise<SceneNode> {
    const source = file.nodes.get(id);
    if (!source) throw new InputError(`node ${id} does not exist`);
    const { attributes, layer = -1, frames = [], models: keys = [], children: below = [] } = source;
    if (frames.length > 1 || keys.length > 1) tally.add(ANIMATION_NOTE);
    if (keys.length > 0) return createNode({ ...(await modelNode(keys[0])), name: outerName });
    const known = nodes.get(id);
    if (known) return known;
    if (nodes.has(id)) throw new InputError(`a cycle of nodes: node ${id} contains itself`);
    checkDepth(depth);
    nodes.set(id, undefined);
    const name = attributes.get('_name');
    const isHidden = [attributes, file.layers.get(layer)].some((each) => each?.get('_hidden') === '1');
    const children: SceneNode[] = [];
    for (const child of isHidden ? [] : below) children.push(await graphNode(child, depth + 1, name));
    const node = createNode({ name, matrix: placeOf(source), children });
    nodes.set(id, node);
    return node;
  }

  // Without a scene graph, the models are the frames of an animation.
  if (file.nodes.size === 0 && file.models.length > 1) tally.add(ANIMATION_NOTE);
  const root = file.models.length === 0 ? createNode({}) : await (file.nodes.size > 0 ? graphNode(0, 0) : modelNode(0));
  const types = [...grid.shownColors].map((color) => file.materials.get(color)?.get('_type') ?? '_diffuse');
  tally.add(
    'drew {material} of glass, metal or light as plain color',
    types.filter((type) => type !== '_diffuse').length,
  );
  return {
    format: 'vox',
    scene: createScene(root, { view: { up: 'z' } }),
    notes: tally.notes(),
    loadTextures: async () => {},
  };
}
