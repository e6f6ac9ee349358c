// What `info` tells of a model's data fields.
import { getOrCreate } from '../base/cached.ts';
import { type DataField, lengthAt } from '../geometry/attributes.ts';
import type { Mesh } from '../geometry/mesh.ts';
import { fieldOwnersOf } from '../scene/fields.ts';
import type { Scene } from '../scene/scene.ts';

/** The ends of a vector field are those of its length. They are null if no value is a finite number. */
export interface FieldFacts {
  readonly name: string;
  readonly on: 'vertices' | 'faces' | 'cells';
  readonly components: number;
  readonly min: number | null;
  readonly max: number | null;
}

function carrierOf({ indices }: DataField, { volume }: Mesh): FieldFacts['on'] {
  if (!indices || indices === volume?.pointOfCorner) return 'vertices';
  if (indices === volume?.cellOfCorner) return 'cells';
  return indices.every((index, corner) => index === indices[corner - (corner % 3)]) ? 'faces' : 'vertices';
}

function endsOf(field: DataField): [least: number, most: number] {
  const { values, width } = field;
  let least = Infinity;
  let most = -Infinity;
  for (let i = 0; i < values.length / width; i++) {
    const value = width === 1 ? values[i] : lengthAt(field, i);
    if (!Number.isFinite(value)) continue;
    if (value < least) least = value;
    if (value > most) most = value;
  }
  return [least, most];
}

/** The shortest decimal that is the same in float32, so that a file's 0.1 is told as 0.1. */
function shortest(value: number): number {
  const decimals = [6, 7, 8].map((digits) => Number(value.toPrecision(digits)));
  return decimals.find((decimal) => Math.fround(decimal) === Math.fround(value)) ?? value;
}

const asInFile = (value: number, { offset = 0, factor }: DataField): number =>
  Number((offset + (factor ?? 1) * shortest(value)).toPrecision(factor ? 15 : offset ? 16 : 17));

const finiteOrNull = (value: number): number | null => (Number.isFinite(value) ? value : null);

/** Fields of one name and kind in several meshes are one. */
export function fieldFactsOf(scene: Scene): FieldFacts[] {
  const found = new Map<string, { kind: Omit<FieldFacts, 'min' | 'max'>; min: number; max: number }>();
  for (const [field, mesh] of fieldOwnersOf(scene)) {
    const kind = { name: field.name, on: carrierOf(field, mesh), components: field.width };
    const entry = getOrCreate(found, JSON.stringify(kind), () => ({ kind, min: Infinity, max: -Infinity }));
    const [least, most] = endsOf(field).map((end) => asInFile(end, field));
    entry.min = Math.min(entry.min, least);
    entry.max = Math.max(entry.max, most);
  }
  return [...found.values()].map(({ kind, min, max }) => ({ ...kind, min: finiteOrNull(min), max: finiteOrNull(max) }));
}
