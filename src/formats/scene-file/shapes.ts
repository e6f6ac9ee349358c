import { getOrCreate } from '../../base/cached.ts';
import { finish } from '../../base/steps.ts';
import type { Run } from '../../geometry/draft.ts';
import { type Attribute, createMesh, type Mesh } from '../../geometry/mesh.ts';
import type { Vec3 } from '../../math/vector.ts';
import { DEFAULT_MATERIAL, type Material } from '../../scene/material.ts';
import { meshOfDraft } from '../single-mesh.ts';
import { VERTEX_ADVICE } from './advice.ts';
import type { Field } from './field.ts';
import { FINISH_READERS, type Finish } from './materials.ts';

export const SHAPE_KINDS = ['triangle', 'polygon', 'line', 'point'] as const;
type ShapeKind = (typeof SHAPE_KINDS)[number];

interface Vertex extends Partial<Finish> {
  readonly position: Vec3;
  readonly normal?: Vec3;
}

/** A triangle, polygon, line or point, as the description has it. */
export interface Shape {
  readonly kind: ShapeKind;
  readonly name: string;
  readonly vertices: readonly Vertex[];
  /** The default material stands for the one that it will inherit. */
  readonly material: Material;
}

const vector = (field: Field) => field.vector();
const VERTEX_READERS = { position: vector, normal: vector, ...FINISH_READERS };
const VERTEX_COUNTS = { triangle: [3, 3], polygon: [3, Infinity], line: [2, Infinity] };

function readVertex(field: Field): Vertex {
  if (!field.isMapping) return { position: field.vector() };
  const { position, ...rest } = field.record<Vertex>('a vertex', VERTEX_READERS, VERTEX_ADVICE);
  return position ? { position, ...rest } : field.fail('a vertex needs a position');
}

export function readVertices(kind: ShapeKind, field: Field): Vertex[] {
  if (kind === 'point') return [readVertex(field)];
  const [least, most] = VERTEX_COUNTS[kind];
  const what = `a list of ${least}${most > least ? ' or more' : ''} vertices`;
  const items = field.items(what);
  return items.length >= least && items.length <= most ? items.map(readVertex) : field.expected(what);
}

/** Lays the shapes' vertices end to end, and lists the primitives over them. */
function listPrimitives(shapes: readonly Shape[], materials: Map<Material, number>) {
  const [corners, faceSizes, lines, points]: number[][] = [[], [], [], []];
  const runs: Run[] = [];
  let start = 0;
  for (const { kind, name, vertices, material: own } of shapes) {
    const material = getOrCreate(materials, own, () => materials.size);
    const firsts = { firstFace: faceSizes.length, firstLine: lines.length / 2, firstPoint: points.length };
    // Flat, so that a face looks the same whichever others are merged with it.
    runs.push({ name, material, smoothingGroup: 0, ...firsts });
    const end = start + vertices.length;
    if (kind === 'point') points.push(start);
    else if (kind === 'line') for (let i = start + 1; i < end; i++) lines.push(i - 1, i);
    else {
      for (let i = start; i < end; i++) corners.push(i);
      faceSizes.push(vertices.length);
    }
    start = end;
  }
  const packed = (indices: number[]) => new Uint32Array(indices);
  return { corners: packed(corners), faceSizes: packed(faceSizes), lines: packed(lines), points: packed(points), runs };
}

/** Any number of shapes as one mesh. */
export class MergedShapes {
  readonly mesh: Mesh;
  readonly materials: readonly Material[];
  /** For each position of the mesh: its vertex, and the material that supplies what the vertex leaves out. */
  private readonly sources: readonly { vertex: Vertex; material: Material }[];

  constructor(shapes: readonly Shape[]) {
    this.sources = shapes.flatMap(({ vertices, material }) => vertices.map((vertex) => ({ vertex, material })));
    const materials = new Map<Material, number>();
    const positions = new Float64Array(this.sources.flatMap(({ vertex }) => vertex.position));
    // Every position is finite and used, so all keep their places.
    const mesh = finish(meshOfDraft({ ...listPrimitives(shapes, materials), positions }, []));
    this.materials = [...materials.keys()];
    this.mesh = createMesh({
      ...mesh,
      normals: this.attribute('normal', ({ vertex }) => vertex.normal ?? [0, 0, 0]),
      ...this.finish(DEFAULT_MATERIAL),
    });
  }

  /** The mesh under an inherited material. It is another only if some vertices take a value from it that others give. */
  meshUnder(inherited: Material): Mesh {
    const takesFrom = (key: keyof Finish) =>
      this.gives(key) && this.sources.some(({ vertex, material }) => material === DEFAULT_MATERIAL && !(key in vertex));
    const differs = inherited !== DEFAULT_MATERIAL && (Object.keys(FINISH_READERS) as (keyof Finish)[]).some(takesFrom);
    return differs ? createMesh({ ...this.mesh, ...this.finish(inherited) }) : this.mesh;
  }

  private finish(inherited: Material): Partial<Mesh> {
    const filled = (key: keyof Finish) =>
      this.attribute(
        key,
        ({ vertex, material }) => vertex[key] ?? (material === DEFAULT_MATERIAL ? inherited : material)[key],
      );
    return {
      bodyColors: filled('bodyColor'),
      surfaceColors: filled('surfaceColor'),
      specularities: filled('specularity'),
      roughnesses: filled('roughness'),
    };
  }

  private gives(key: keyof Vertex): boolean {
    return this.sources.some(({ vertex }) => key in vertex);
  }

  private attribute(
    key: keyof Vertex,
    valueAt: (source: (typeof this.sources)[number]) => Vec3 | number,
  ): Attribute | undefined {
    return this.gives(key) ? { values: new Float32Array(this.sources.flatMap(valueAt)) } : undefined;
  }
}
