// All that a mesh can have at its vertices besides positions. Code that moves vertices goes through `listAttributes`.
import { pickRows } from './arrays.ts';
import type { Attribute } from './mesh.ts';
import { type Harmonics, SPLAT_WIDTH } from './splats.ts';

interface AttributeType {
  /** How many numbers make one value. */
  readonly width: number;
  /** How well levels of detail keep it. At 1, an error of 1 on a patch costs as much as moving it by its width. */
  readonly weight: number;
  /** A larger jump at one position is a seam, which a level of detail keeps. */
  readonly seamGap: number;
  /** Fitted values are clamped to these. */
  readonly limits?: readonly [least: number, most: number];
  /** Whether it shows on points. A cloud's levels of detail leave out the others. */
  readonly showsOnPoints?: boolean;
}

const POSITIVE = [0, Infinity] as const;

/** Colors are linear. They, `specularities` and `roughnesses` replace the material's, in triangles that have them. */
export const ATTRIBUTES = {
  /** The source's own. Any may be missing, zero or not finite: `shadingNormals` mends those. */
  normals: { width: 3, weight: 0.2, seamGap: Infinity },
  bodyColors: { width: 3, weight: 1.5, seamGap: 0.1, limits: POSITIVE, showsOnPoints: true },
  /** A triangle that lacks one shows no texture. The weight is for sliding the texture by the allowed error. */
  uvs: { width: 2, weight: 0.15, seamGap: 0 },
  surfaceColors: { width: 3, weight: 0.3, seamGap: 0.3, limits: POSITIVE },
  specularities: { width: 1, weight: 0.5, seamGap: 0.3, limits: POSITIVE },
  roughnesses: { width: 1, weight: 0.5, seamGap: 0.3, limits: POSITIVE },
  /** Opacity, which multiplies the material's. It makes a mesh see-through, so leave it out where all would be 1. */
  alphas: { width: 1, weight: 1.5, seamGap: 0.1, limits: [0, 1] as const, showsOnPoints: true },
  /** Only for the simplifier: see `detail/pose-signatures.ts`. The weight and the gap are in allowed errors. */
  poseSignatures: { width: 6, weight: 0.04, seamGap: 1 },
  /** They make points Gaussian splats: see `splats.ts`. */
  splats: { width: SPLAT_WIDTH, weight: 0, seamGap: Infinity },
  /** Each mesh gives the width of its own. */
  harmonics: { width: 0, weight: 0, seamGap: Infinity },
} satisfies Record<string, AttributeType>;

/** For a field scaled to run from 0 to 1. It weighs more than a channel of color, as a color map changes all three. */
const FIELD_TYPE = { weight: 3, seamGap: 0.05, limits: [0, 1], showsOnPoints: true } as const;

export const ATTRIBUTE_NAMES = Object.keys(ATTRIBUTES) as (keyof typeof ATTRIBUTES)[];

/** Small whole numbers, such as labels, may be stored as they are. Whatever is computed from them is float32. */
export type FieldValues = Float32Array | Uint16Array | Uint8Array | Int8Array;

export const blankOfType = (values: FieldValues, length: number): FieldValues =>
  new (values.constructor as new (length: number) => FieldValues)(length);

/** Named numbers, such as a stress or a wall's thickness. NaN is no value, and a triangle with such a corner has none. */
export interface DataField extends Attribute<FieldValues> {
  readonly name: string;
  readonly width: number;
  /** What the values of a single number are counted from, where float32 could not tell them apart otherwise. */
  readonly offset?: number;
  /** What the values are multiplied by first, where they would be too large or too small for float32. */
  readonly factor?: number;
}

/** The length of a field's value i, taken as a vector. */
export function lengthAt({ values, width }: DataField, i: number): number {
  let sum = 0;
  for (let at = i * width; at < (i + 1) * width; at++) sum += values[at] * values[at];
  return Math.sqrt(sum);
}

export type VertexData = { readonly [Name in Exclude<keyof typeof ATTRIBUTES, 'harmonics'>]?: Attribute } & {
  readonly harmonics?: Harmonics;
  readonly fields?: readonly DataField[];
};

export const hasOwnColors = ({ bodyColors, splats }: VertexData): boolean => (bodyColors ?? splats) !== undefined;

/** An attribute or a field, with its type and the property of the mesh that holds it. */
export interface ListedAttribute extends DataField, AttributeType {
  readonly key: keyof VertexData;
  readonly unit?: Harmonics['unit'];
}

/** Those that are present, in the table's order, and then the fields. */
export function listAttributes(data: VertexData): ListedAttribute[] {
  const listed = ATTRIBUTE_NAMES.flatMap((key) =>
    data[key] ? { ...ATTRIBUTES[key], ...data[key], key, name: key } : [],
  );
  return [...listed, ...(data.fields ?? []).map((field) => ({ ...FIELD_TYPE, ...field, key: 'fields' as const }))];
}

/** Those that points show. One with `indices` belongs to the triangles. */
export const pointAttributes = (data: VertexData): ListedAttribute[] =>
  listAttributes(data).filter(({ showsOnPoints, indices }) => showsOnPoints && !indices);

/** The reverse of `listAttributes`. */
export function vertexDataOf(listed: readonly ListedAttribute[]): VertexData {
  const data: { -readonly [Key in keyof VertexData]: VertexData[Key] } = {};
  for (const { key, name, width, offset, factor, unit = 1, values, indices } of listed) {
    if (key === 'fields') data.fields = [...(data.fields ?? []), { name, width, offset, factor, values, indices }];
    else if (key === 'harmonics') data.harmonics = { values: values as Harmonics['values'], width, unit };
    else data[key] = { values: values as Float32Array, indices };
  }
  return data;
}

/** The values at some vertices, of attributes that have one for each position. */
export const vertexDataAt = (listed: readonly ListedAttribute[], vertices: Uint32Array): VertexData =>
  vertexDataOf(
    listed.map((each) => {
      const picked = pickRows(each.values, each.width, vertices);
      if (each.values instanceof Float32Array) return { ...each, values: picked };
      const values = blankOfType(each.values, picked.length);
      values.set(picked);
      return { ...each, values };
    }),
  );
