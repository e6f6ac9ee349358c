// The chunks of a MagicaVoxel file, as in MagicaVoxel-file-format-vox.txt and its extension.

import { InputError } from '../../base/errors.ts';
import type { Vec3 } from '../../math/vector.ts';
import { asBuffer, decodeName } from '../text/encoding.ts';

type Dictionary = Map<string, string>;

export interface VoxModel {
  readonly size: Vec3;
  /** x, y, z and a color from 1 to 255, for each voxel. */
  readonly voxels: Uint8Array;
}

/** A transform, a group or a shape. */
export interface VoxNode {
  readonly attributes: Dictionary;
  readonly children?: readonly number[];
  readonly layer?: number;
  /** Each of these has one entry for each key of an animation. */
  readonly frames?: readonly Dictionary[];
  readonly models?: readonly number[];
}

export interface VoxFile {
  readonly models: VoxModel[];
  readonly nodes: Map<number, VoxNode>;
  readonly layers: Map<number, Dictionary>;
  readonly materials: Map<number, Dictionary>;
  /** The sRGB bytes of each color. Color 0 is empty space. */
  palette: number[][];
}

/** A cube of colors without black, and then ramps of red, green, blue and gray. */
function defaultPalette(): number[][] {
  const levels = [255, 204, 153, 102, 51, 0];
  const cube = levels.flatMap((red) => levels.flatMap((green) => levels.map((blue) => [red, green, blue])));
  const ramp = [14, 13, 11, 10, 8, 7, 5, 4, 2, 1].map((level) => 17 * level);
  const ramps = [0, 1, 2, 3].flatMap((hue) =>
    ramp.map((level) => [0, 1, 2].map((i) => (hue === i || hue === 3 ? level : 0))),
  );
  return [[0, 0, 0], ...cube.slice(0, -1), ...ramps];
}

function readChunk(id: string, content: Buffer, file: VoxFile, size: number[]): void {
  let at = 0;
  function take(length: number): Buffer {
    if (length < 0 || at + length > content.length) throw new InputError(`the ${id} chunk is damaged`);
    at += length;
    return content.subarray(at - length, at);
  }
  const int = (): number => take(4).readInt32LE();
  function list<Item>(read: () => Item): Item[] {
    const items: Item[] = [];
    for (let count = int(); count > 0; count--) items.push(read());
    return items;
  }
  const string = (): string => decodeName(take(int()));
  const dictionary = (): Dictionary => new Map(list(() => [string(), string()]));

  if (id === 'SIZE') size.splice(0, 3, int(), int(), int());
  else if (id === 'XYZI') file.models.push({ size: [size[0], size[1], size[2]], voxels: take(4 * int()) });
  else if (id === 'RGBA') file.palette = file.palette.map((none, i) => (i === 0 ? none : [...take(4).subarray(0, 3)]));
  else if (id === 'LAYR') file.layers.set(int(), dictionary());
  else if (id === 'MATL') file.materials.set(int(), dictionary());
  else if (id === 'nGRP') file.nodes.set(int(), { attributes: dictionary(), children: list(int) });
  else if (id === 'nSHP') {
    file.nodes.set(int(), {
      attributes: dictionary(),
      models: list(() => [int(), dictionary()] as const).map(([model]) => model),
    });
  } else if (id === 'nTRN') {
    const [node, attributes, child, , layer] = [int(), dictionary(), int(), int(), int()];
    file.nodes.set(node, { attributes, children: [child], layer, frames: list(dictionary) });
  }
}

export function readVoxChunks(bytes: Uint8Array): VoxFile {
  const data = asBuffer(bytes);
  if (data.toString('latin1', 0, 4) !== 'VOX ')
    throw new InputError('not a MagicaVoxel file: other VOX formats are not supported');
  const file: VoxFile = {
    models: [],
    nodes: new Map(),
    layers: new Map(),
    materials: new Map(),
    palette: defaultPalette(),
  };
  const size = [0, 0, 0];
  // All other chunks are the children of the first.
  const end = data.length < 20 ? Infinity : 20 + data.readUInt32LE(12) + data.readUInt32LE(16);
  if (end > data.length) throw new InputError('the file is cut off');
  for (let at = 8; at + 12 <= end; ) {
    const next = at + 12 + data.readUInt32LE(at + 4);
    if (next > end) throw new InputError('the file is damaged: a chunk runs past its end');
    readChunk(data.toString('latin1', at, at + 4), data.subarray(at + 12, next), file, size);
    at = next;
  }
  return file;
}
