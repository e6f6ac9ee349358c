// The meshes of an AMF file. Of its colors, a triangle's counts first, then a vertex's, a volume's, an object's and a material's.

import { getOrCreate } from '../../base/cached.ts';
import { InputError } from '../../base/errors.ts';
import type { Run } from '../../geometry/draft.ts';
import { printableLine } from '../reader.ts';
import { type FileDraft, noSuchVertex } from '../single-mesh.ts';
import type { Tally } from '../tally.ts';
import { type AmfElement, childNamed, childrenNamed, numberIn } from './elements.ts';

/** The vertices of a mesh or the triangles of a volume: three numbers each, and the colors of those that have one. */
interface Rows {
  readonly numbers: number[];
  readonly colors: Map<number, number[]>;
}

const NO_ROWS: Rows = { numbers: [], colors: new Map() };

export const amfMetadata = (element: AmfElement, type: string): string | undefined =>
  childrenNamed(element, 'metadata')
    .find(({ attributes }) => attributes.type?.toLowerCase() === type)
    ?.text.trim();

export const amfName = (element: AmfElement): string => printableLine(amfMetadata(element, 'name') ?? '');

/** Slicers keep shapes that only change settings among the volumes. */
const isPrinted = (volume: AmfElement): boolean =>
  amfMetadata(volume, 'slic3r.modifier') !== '1' &&
  (amfMetadata(volume, 'slic3r.volume_type') ?? 'ModelPart') === 'ModelPart';

export class AmfObjects {
  private readonly rows = new Map<AmfElement, Rows>();
  private readonly materialColors = new Map<string | undefined, number[] | undefined>();
  private readonly tally: Tally;

  constructor(tally: Tally) {
    this.tally = tally;
  }

  /** Takes in a vertex or a triangle. */
  take(element: AmfElement, parent: AmfElement): boolean {
    const isVertex = element.name === 'vertex';
    if (element.name === 'edge') this.tally.add('drew {curved edge} straight');
    if (!isVertex && element.name !== 'triangle') return false;
    const { numbers, colors } = getOrCreate(this.rows, parent, () => ({ numbers: [], colors: new Map() }));
    const color = this.colorOf(element);
    if (color) colors.set(numbers.length / 3, color);
    const holder = isVertex ? childNamed(element, 'coordinates') : element;
    for (const name of isVertex ? ['x', 'y', 'z'] : ['v1', 'v2', 'v3']) numbers.push(numberIn(holder, name));
    if (childNamed(element, 'normal')) this.tally.add('ignored {vertex normal}: curved triangles are drawn flat');
    if (childrenNamed(element, 'texmap', 'map').length > 0) this.tally.add('left out the texture of {triangle}');
    return true;
  }

  private colorOf(element: AmfElement): number[] | undefined {
    const [color] = childrenNamed(element, 'color', 'colour');
    if (!color) return undefined;
    // The standard takes an alpha of 0 as opaque, and exporters take 1.
    const alpha = numberIn(color, 'a');
    if (alpha > 0 && alpha < 1) this.tally.add('ignored the alpha of {color}: drawn opaque');
    const channels = [...'rgb'].map((name) => numberIn(color, name, 0));
    if (channels.every(Number.isFinite)) return channels;
    this.tally.add('ignored {color} given by a formula');
    return undefined;
  }

  /** A mix of materials has the mix of their colors. */
  addMaterials(materials: readonly AmfElement[]): void {
    for (const material of materials) this.materialColors.set(material.attributes.id, this.colorOf(material));
    for (const material of materials.filter(({ attributes }) => !this.materialColors.get(attributes.id))) {
      const shares = childrenNamed(material, 'composite').map(({ attributes, text }) => ({
        color: this.materialColors.get(attributes.materialid) ?? [],
        amount: Number(text),
      }));
      const total = shares.reduce((sum, { amount }) => sum + amount, 0);
      const mixed = [0, 1, 2].map((i) => shares.reduce((sum, { color, amount }) => sum + color[i] * amount, 0) / total);
      if (mixed.every(Number.isFinite)) this.materialColors.set(material.attributes.id, mixed);
      else if (shares.some(({ color }) => color.length > 0))
        this.tally.add('ignored {share} of mixed materials', shares.length);
    }
  }

  /** Each volume is a part. Undefined if there are no triangles. */
  draftOf(object: AmfElement, mesh: AmfElement): FileDraft | undefined {
    const rowsOf = (element?: AmfElement): Rows => (element && this.rows.get(element)) ?? NO_ROWS;
    const vertices = rowsOf(childNamed(mesh, 'vertices'));
    const vertexCount = vertices.numbers.length / 3;
    const volumes = childrenNamed(mesh, 'volume').filter(isPrinted);
    this.tally.add("left out {slicer's modifier}", childrenNamed(mesh, 'volume').length - volumes.length);
    const corners = new Uint32Array(volumes.reduce((sum, volume) => sum + rowsOf(volume).numbers.length, 0));
    const colorIndices = new Uint32Array(corners.length);
    const palette = new Map<number[] | undefined, number>();
    const objectColor = this.colorOf(object);
    const runs: Run[] = [];
    let at = 0;
    for (const volume of volumes) {
      const { numbers, colors } = rowsOf(volume);
      const shared = this.colorOf(volume) ?? objectColor ?? this.materialColors.get(volume.attributes.materialid);
      if (numbers.length > 0)
        runs.push({ name: amfName(volume), material: 0, firstFace: at / 3, firstLine: 0, firstPoint: 0 });
      for (const [i, vertex] of numbers.entries()) {
        if (vertex >>> 0 !== vertex || vertex >= vertexCount) throw new InputError(noSuchVertex(vertex, vertexCount));
        const color = colors.get(Math.floor(i / 3)) ?? vertices.colors.get(vertex) ?? shared;
        colorIndices[at] = getOrCreate(palette, color, () => palette.size);
        corners[at++] = vertex;
      }
    }
    if (at === 0) return undefined;
    const values = Float32Array.from([...palette.keys()].flatMap((color) => color ?? [NaN, NaN, NaN]));
    const bodyColors = values.every(Number.isNaN) ? undefined : { values, indices: colorIndices };
    return { positions: Float64Array.from(vertices.numbers), corners, runs, bodyColors };
  }
}
