import { getOrCreate } from '../../base/cached.ts';
import { fromSrgb, WHITE } from '../../image/color.ts';
import { parseColor } from '../../image/css-color.ts';
import { createMaterial, type Material } from '../../scene/material.ts';
import { MATERIAL_ADVICE } from './advice.ts';
import { type Field, quoted } from './field.ts';

/** What a material and a vertex can both say. */
export type Finish = Pick<Material, 'bodyColor' | 'surfaceColor' | 'specularity' | 'roughness'>;

const color = (field: Field) => field.color();
const share = (field: Field) => field.number(0, 1);

export const FINISH_READERS = { bodyColor: color, surfaceColor: color, specularity: share, roughness: share };

/** What a material leaves out. These are part of the format, and stay if the look of bare models is retuned. */
const UNSTATED: Finish = {
  bodyColor: fromSrgb(0.85, 0.78, 0.68),
  surfaceColor: WHITE,
  specularity: 0.06,
  roughness: 0.25,
};

function readMaterial(field: Field, name: string): Material {
  const readers = { ...FINISH_READERS, emission: color, opacity: share };
  const given = field.record<Pick<Material, keyof typeof readers>>(
    'a material, such as {bodyColor: red}',
    readers,
    MATERIAL_ADVICE,
  );
  return createMaterial({ ...UNSTATED, ...given, name, alphaMode: (given.opacity ?? 1) < 1 ? 'blend' : 'opaque' });
}

/** A scene's materials. Those that are written out alike are one, so that what they cover can be shared. */
export class Materials {
  private readonly named: Map<string, Material>;
  private readonly unnamed = new Map<string, Material>();

  constructor(declared?: Field) {
    const entries = declared?.entries('a mapping from names to materials') ?? [];
    this.named = new Map(entries.map(([name, field]) => [name, readMaterial(field, name)]));
  }

  read(field: Field): Material {
    const { value } = field;
    if (value === null) field.expected('a name, or a material such as {bodyColor: "#ff8000"}');
    if (typeof value === 'string' && !this.named.has(value) && parseColor(value))
      field.fail(
        `no material is named ${quoted(value)}; for that color, write material: {bodyColor: ${quoted(value)}}`,
      );
    if (!field.isMapping && !Array.isArray(value)) return field.lookUp('material', this.named);
    const material = readMaterial(field, '');
    return getOrCreate(this.unnamed, JSON.stringify(material), () => material);
  }
}
