// A Collada mesh, with its polygons and in double precision. three.js would lose both, and its strips and fans.

import { getOrCreate } from '../../../base/cached.ts';
import { InputError } from '../../../base/errors.ts';
import { finish } from '../../../base/steps.ts';
import type { Run } from '../../../geometry/draft.ts';
import { Growable } from '../../../geometry/growable.ts';
import { type Attribute, NO_VALUE } from '../../../geometry/mesh.ts';
import { linearizeColors } from '../../colors.ts';
import type { Tally } from '../../tally.ts';
import type { XmlElement } from '../dom.ts';
import type { LoadedShape } from '../shapes.ts';
import { numbersIn, referenceIn, sourceOf } from './parser.ts';

const PRIMITIVES = ['triangles', 'polylist', 'polygons', 'tristrips', 'trifans', 'lines', 'linestrips'];

/** The first `width` numbers of each of a source's values. */
function rowsOf(source: XmlElement | undefined, width: number): Float64Array {
  const { array, stride } = source ? sourceOf(source) : { array: [], stride: width };
  const rows = new Float64Array(Math.floor(array.length / Math.max(stride, 1)) * width);
  for (let i = 0; i < rows.length; i++)
    rows[i] = i % width < stride ? Number(array[Math.floor(i / width) * stride + (i % width)]) : 0;
  return rows;
}

const inputOf = (inputs: XmlElement[], semantic: string): XmlElement | undefined =>
  inputs.find((input) => input.getAttribute('semantic') === semantic);

/** The source in `parent` that one of the inputs in its child `list` names. */
function sourceFor(parent: XmlElement | undefined, list: string, semantic: string): XmlElement | undefined {
  const id = referenceIn(inputOf(parent?.child(list)?.all('input') ?? [], semantic), 'source');
  return parent?.all('source').find((source) => source.getAttribute('id') === id);
}

const positionsOf = (mesh: XmlElement | undefined): Float64Array => rowsOf(sourceFor(mesh, 'vertices', 'POSITION'), 3);

/** What a morph's targets add to `positions`, their weights, and the id by which keys find those. */
export function readMorph(morph: XmlElement, positions: ArrayLike<number>, geometries: Map<string | null, XmlElement>) {
  const [ids, weights] = ['MORPH_TARGET', 'MORPH_WEIGHT'].map((semantic) => sourceFor(morph, 'targets', semantic));
  const isRelative = morph.getAttribute('method') === 'RELATIVE';
  const targets = Array.from<unknown>(ids ? sourceOf(ids).array : []).map((id) => {
    const moved = positionsOf(geometries.get(String(id))?.child('mesh'));
    return Float32Array.from(positions, (value, i) => moved[i] - (isRelative ? 0 : value) || 0);
  });
  const shares = rowsOf(weights, 1);
  return { targets, weights: targets.map((_, i) => shares[i] || 0), id: weights?.getAttribute('id') ?? '' };
}

/** One attribute of a mesh, whose primitives may each take it from another source, or lack it. */
class AttributeList {
  readonly indices = new Growable(Uint32Array);
  private readonly values = new Growable(Float32Array);
  private readonly places = new Map<XmlElement, { first: number; count: number }>();
  readonly semantic: string;
  private readonly width: number;

  constructor(semantic: string, width: number) {
    this.semantic = semantic;
    this.width = width;
  }

  /** Where a source's values lie among all. */
  placeOf(source: XmlElement | undefined): { first: number; count: number } {
    if (!source) return { first: 0, count: 0 };
    return getOrCreate(this.places, source, () => {
      const [first, rows] = [this.values.length / this.width, rowsOf(source, this.width)];
      for (const value of rows) this.values.push(value);
      return { first, count: rows.length / this.width };
    });
  }

  attribute(): Attribute | undefined {
    return this.values.length > 0 ? { values: this.values.view(), indices: this.indices.view() } : undefined;
  }
}

function range(start: number, size: number): number[] {
  const numbers: number[] = [];
  for (let k = 0; k < size; k++) numbers.push(start + k);
  return numbers;
}

/** Calls `add` with the numbers, within a `<p>` of `count` vertices, of the corners of each face or line. */
function forEachElement(primitive: XmlElement, count: number, add: (corners: number[]) => void): void {
  const kind = primitive.nodeName;
  if (kind === 'polygons') add(range(0, count));
  if (kind === 'triangles') for (let i = 0; i + 2 < count; i += 3) add([i, i + 1, i + 2]);
  if (kind === 'trifans') for (let i = 1; i + 1 < count; i++) add([0, i, i + 1]);
  if (kind === 'tristrips') for (let i = 0; i + 2 < count; i++) add([i + (i % 2), i + 1 - (i % 2), i + 2]);
  if (kind.startsWith('line')) for (let i = 0; i + 1 < count; i += kind === 'lines' ? 2 : 1) add([i, i + 1]);
  let start = 0;
  for (const size of kind === 'polylist' ? numbersIn(primitive.child('vcount')) : []) {
    if (!(size >= 0 && start + size <= count)) throw new InputError('a polylist counts more corners than it has');
    add(range(start, size));
    start += size;
  }
}

/** The shape's materials are numbers in `symbols`. */
export function readColladaMesh(mesh: XmlElement, tally: Tally): { shape: LoadedShape; symbols: string[] } {
  const sources = new Map(mesh.all('source').map((source) => [source.getAttribute('id'), source]));
  const vertexInputs = mesh.child('vertices')?.all('input') ?? [];
  const offsetOf = (input: XmlElement | undefined): number => Math.max(Number(input?.getAttribute('offset')) | 0, 0);
  const lists = [new AttributeList('NORMAL', 3), new AttributeList('TEXCOORD', 2), new AttributeList('COLOR', 3)];
  const [corners, faceSizes, lines] = [0, 1, 2].map(() => new Growable(Uint32Array));
  const symbols = new Map<string, number>();
  const runs: Run[] = [];

  for (const primitive of mesh.childNodes.filter(({ nodeName }) => PRIMITIVES.includes(nodeName))) {
    const material = getOrCreate(symbols, primitive.getAttribute('material') ?? '', () => symbols.size);
    runs.push({ name: '', material, firstFace: faceSizes.length, firstLine: lines.length / 2, firstPoint: 0 });
    const inputs = primitive.all('input');
    const stride = inputs.reduce((most, input) => Math.max(most, offsetOf(input) + 1), 1);
    const vertexOffset = offsetOf(inputOf(inputs, 'VERTEX'));
    const columns = lists.map((list) => {
      const own = inputOf(inputs, list.semantic);
      const source = sources.get(referenceIn(own ?? inputOf(vertexInputs, list.semantic), 'source'));
      return { indices: list.indices, offset: own ? offsetOf(own) : vertexOffset, ...list.placeOf(source) };
    });
    const isLine = primitive.nodeName.startsWith('line');
    const pierced = primitive.all('ph');
    tally.add('filled the holes of {polygon}', pierced.length);
    for (const p of [primitive, ...pierced].flatMap((parent) => parent.all('p')).map(numbersIn)) {
      forEachElement(primitive, Math.floor(p.length / stride), (element) => {
        for (const corner of element) (isLine ? lines : corners).push(p[corner * stride + vertexOffset]);
        if (isLine) return;
        faceSizes.push(element.length);
        for (const { indices, offset, first, count } of columns) {
          for (const corner of element) {
            const index = p[corner * stride + offset];
            indices.push(index >= 0 && index < count ? first + index : NO_VALUE);
          }
        }
      });
    }
  }

  const [normals, uvs, bodyColors] = lists.map((list) => list.attribute());
  if (bodyColors) finish(linearizeColors(bodyColors));
  const positions = positionsOf(mesh);
  const elements = { corners: corners.view(), faceSizes: faceSizes.view(), lines: lines.view() };
  return { shape: { positions, ...elements, normals, uvs, bodyColors, runs }, symbols: [...symbols.keys()] };
}
