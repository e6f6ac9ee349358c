// The numbers that a model can be colored by: its own fields, its coordinates, and what is measured on its faces.
import { printSolidOf } from '../../analysis/print/solid.ts';
import { cached, getOrCreate } from '../../base/cached.ts';
import { inRuns, type Steps } from '../../base/steps.ts';
import { type DataField, type FieldValues, lengthAt } from '../../geometry/attributes.ts';
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import type { Rgb } from '../../image/color.ts';
import { extentOf } from '../../render/camera/extent.ts';
import { heightColors } from '../../render/ink/height-colors.ts';
import type { ColorScale } from '../../render/options.ts';
import { isLabelName } from '../../scene/field-roles.ts';
import { dataFieldNames, dataFieldsOf, distinctMeshesOf } from '../../scene/fields.ts';
import { createNode, type Scene, type SceneNode } from '../../scene/scene.ts';
import { sceneBounds } from '../../scene/world-points.ts';
import { COMPUTED_FIELDS, HEIGHT_FIELD, SHAPE_FIELDS } from '../../settings/color-kinds.ts';
import type { Shot } from '../../settings/inspection.ts';
import { AXES } from '../../settings/inspection-kinds.ts';
import { type CornerField, keptForScene, overhangFieldsOf, wallFieldsOf } from './shape-fields.ts';

/** Without any value, `least` is above `most`. */
export interface Quantity {
  readonly name: string;
  readonly source: ColorScale['source'];
  /** A file does not say what its own fields are measured in. */
  readonly unit?: 'length' | 'degrees';
  readonly least: number;
  readonly most: number;
  /** As a field's, for the numbers on the meshes. Both are part of all the numbers here. */
  readonly offset?: number;
  readonly factor?: number;
  /** Where the scale ends by default, if that is below `most`. */
  readonly usualMost?: number;
  /** Where it starts by default, if that is above `least`. */
  readonly usualLeast?: number;
  /** In place of the default color map. */
  readonly colors?: readonly Rgb[];
  /** All its values, if they stand for kinds. */
  readonly labels?: readonly number[];
  /** Whether it has values inside the model, which a section shows. */
  readonly isInside?: boolean;
  /** Whether some of the model has no value. */
  readonly hasGaps: boolean;
  readonly measure?: ColorScale['measure'];
  /** What has to be added to the meshes: values that were measured, or one number made of a field's several. */
  readonly measured?: CornerField;
  readonly derived?: ReadonlyMap<DataField, DataField>;
}

export const knownFieldNames = (scene: Scene): string[] => [...new Set([...dataFieldNames(scene), ...COMPUTED_FIELDS])];

/** A name as it is spelled, or else in any case. */
const spelledAs = (names: readonly string[], typed: string): string | undefined =>
  names.find((name) => name === typed) ?? names.find((name) => name.toLowerCase() === typed.toLowerCase());

/** Whether coloring by this name holds a model in its default pose. */
export function isShapeField(scene: Scene, typed: string): boolean {
  const name = spelledAs(knownFieldNames(scene), typed) ?? '';
  return SHAPE_FIELDS.includes(name) && !dataFieldNames(scene).includes(name);
}

function* spanOf(arrays: readonly FieldValues[]): Steps<Pick<Quantity, 'least' | 'most' | 'hasGaps'>> {
  const span = { least: Infinity, most: -Infinity, hasGaps: false };
  for (const values of arrays) {
    yield* inRuns(values.length, (start, end) => {
      for (let i = start; i < end; i++) {
        span.hasGaps ||= Number.isNaN(values[i]);
        if (!Number.isFinite(values[i])) continue;
        span.least = Math.min(span.least, values[i]);
        span.most = Math.max(span.most, values[i]);
      }
    });
  }
  return span;
}

/** One component of a field or, without one, its length, with this offset and factor. */
function* scalarOf(
  field: DataField,
  name: string,
  offset: number,
  factor: number,
  component?: number,
): Steps<DataField> {
  const { width, values, indices } = field;
  const [shift, gain] = [((field.offset ?? 0) - offset) / factor, (field.factor ?? 1) / factor];
  const scalars = new Float32Array(values.length / width);
  yield* inRuns(scalars.length, (start, end) => {
    for (let i = start; i < end; i++)
      scalars[i] =
        shift +
        gain * (component === undefined ? lengthAt(field, i) : component < width ? values[i * width + component] : NaN);
  });
  return { name, width: 1, offset, factor, values: scalars, indices };
}

/** More are told apart no better than by a scale. */
export const MOST_LABELS = 256;

/** The distinct values, unless there are many, or one is a fraction. */
function* labelsIn(fields: readonly DataField[]): Steps<number[] | undefined> {
  const found = new Set<number>();
  for (const { values, offset = 0 } of fields) {
    yield* inRuns(values.length, (start, end) => {
      for (let i = start; i < end && found.size <= MOST_LABELS; i++)
        if (values[i] !== values[i - 1] && !Number.isNaN(values[i])) found.add(values[i] + offset);
    });
  }
  return found.size <= MOST_LABELS && [...found].every(Number.isInteger) ? [...found] : undefined;
}

const dataQuantityOf = keptForScene(function* (scene, field: string, component: number | undefined): Steps<Quantity> {
  const own = dataFieldsOf(scene).filter(({ name }) => name === field);
  const isScalar = own.every(({ width }) => width === 1);
  const letters = own.every(({ width }) => width <= 3) ? AXES : [];
  const name = isScalar
    ? field
    : component === undefined
      ? `|${field}|`
      : `${field}.${letters[component] ?? component}`;
  const derived = new Map<DataField, DataField>();
  const [{ offset = 0 }] = own;
  const factor = own.reduce((most, each) => Math.max(most, each.factor ?? 1), 0);
  for (const each of own) {
    if (!isScalar || (each.offset ?? 0) !== offset || (each.factor ?? 1) !== factor)
      derived.set(each, yield* scalarOf(each, name, offset, factor, isScalar ? 0 : component));
  }
  const span = yield* spanOf(own.map((each) => (derived.get(each) ?? each).values));
  const lacks = ({ mesh, children }: SceneNode): boolean =>
    (mesh !== undefined && !mesh.fields?.some(({ name }) => name === field)) || children.some(lacks);
  const hasGaps = span.hasGaps || lacks(scene.root);
  const labels = isScalar && factor === 1 && isLabelName(field) ? yield* labelsIn(own) : undefined;
  const isInside = distinctMeshesOf(scene).every(({ volume }) => volume);
  const ends = { least: offset + factor * span.least, most: offset + factor * span.most, offset, factor };
  return { name, source: name, ...ends, hasGaps, labels, isInside, derived: derived.size > 0 ? derived : undefined };
});

/** Seen from its edge, a plate is as thick as it is wide. So the scale leaves out this share of the area. */
const THICKEST_SHARE = 0.2;
const MOST_SAMPLES = 20_000;

const thicknessOf = keptForScene(function* (scene, minWall: number): Steps<Quantity> {
  const { all, walls, measure } = yield* wallFieldsOf(scene, minWall);
  const { areas, count } = yield* printSolidOf(scene);
  const samples: { value: number; area: number }[] = [];
  for (let entry = 0; entry < count; entry += Math.ceil(count / MOST_SAMPLES))
    if (Number.isFinite(all.values[entry * 3])) samples.push({ value: all.values[entry * 3], area: areas[entry] });
  let left = THICKEST_SHARE * samples.reduce((sum, { area }) => sum + area, 0);
  const usual = samples
    .sort((a, b) => b.value - a.value)
    .find(({ area }) => {
      left -= area;
      return left < 0;
    });
  const span = yield* spanOf([all.values]);
  const least = walls.thinnestWall ?? span.least;
  const usualMost = usual && usual.value > 1.1 * span.least ? usual.value : undefined;
  return {
    name: all.name,
    source: all.name,
    unit: 'length',
    ...span,
    least,
    usualMost,
    hasGaps: true,
    measure,
    measured: all,
  };
});

const restBounds = cached((scene: Scene) => sceneBounds(scene));

/** The colors are spread over what the camera fits, which leaves out stray points. */
function heightOf(scene: Scene, shot: Shot): Quantity {
  const axis = 'xyz'.indexOf(shot.up.slice(-1));
  const [whole, fitted] = [restBounds(scene), extentOf(scene, shot).bounds];
  return {
    name: `height ${AXES[axis]}`,
    source: axis,
    unit: 'length',
    least: Math.min(whole.min[axis], fitted.min[axis]),
    most: Math.max(whole.max[axis], fitted.max[axis]),
    usualLeast: fitted.min[axis],
    usualMost: fitted.max[axis],
    colors: shot.up.startsWith('-') ? reversedColors(heightColors()) : heightColors(),
    hasGaps: false,
  };
}

const reversedColors = cached((colors: readonly Rgb[]) => colors.toReversed());

/** What `colorBy` names, if the scene has it. A field of the file outranks a computed one of its name. */
export function* quantityOf(scene: Scene, shot: Shot, colorBy: string): Steps<Quantity | undefined> {
  const name = spelledAs(knownFieldNames(scene), colorBy);
  if (name === undefined) {
    if (colorBy === HEIGHT_FIELD) return heightOf(scene, shot);
    const [, whole = '', axis = ''] = /^(.*)\.([xyz]|\d+)$/i.exec(colorBy) ?? [];
    const field = spelledAs(dataFieldNames(scene), whole);
    const component = /\d/.test(axis) ? Number(axis) : 'xyz'.indexOf(axis.toLowerCase());
    const vector = dataFieldsOf(scene).find(({ name, width }) => name === field && width > Math.max(1, component));
    if (vector) return yield* dataQuantityOf(scene, vector.name, component);
    // Other frames of a sequence may have the field.
    const isElsewhere = shot.envelope?.colorBy === colorBy && shot.envelope.low <= shot.envelope.high;
    return isElsewhere
      ? { name: colorBy, source: colorBy, least: Infinity, most: -Infinity, hasGaps: true }
      : undefined;
  }
  if (dataFieldNames(scene).includes(name)) return yield* dataQuantityOf(scene, name, undefined);
  // The limits of the checks are passed on, so that nothing is measured twice.
  if (name === 'thickness') return yield* thicknessOf(scene, shot.minWall ?? 0);
  if (name === 'overhang') {
    const { all } = yield* overhangFieldsOf(scene, shot.up, shot.maxOverhang ?? 90);
    const hasGaps = all.values.length === 0;
    return { name, source: name, unit: 'degrees', least: hasGaps ? Infinity : 0, most: 90, hasGaps, measured: all };
  }
  const axis = 'xyz'.indexOf(name);
  // One scale serves a whole clip.
  const isPosed = scene.clips.length > 0 && shot.time !== undefined;
  const { min, max } = isPosed ? extentOf(scene, shot).bounds : restBounds(scene);
  return { name, source: axis, unit: 'length', least: min[axis], most: max[axis], hasGaps: false };
}

/** Each mesh gets the fields that were derived from its own. They come first, so that levels of detail keep them best. */
export function withDerivedFields(scene: Scene, derived: ReadonlyMap<DataField, DataField>): Scene {
  const changeMesh = cached((mesh: Mesh): Mesh => {
    const { fields = [] } = mesh;
    const added = fields.flatMap((field) => derived.get(field) ?? []);
    return added.length > 0 ? createMesh({ ...mesh, fields: [...added, ...fields] }) : mesh;
  });
  const changed = new Map<SceneNode, SceneNode>();
  const change = (node: SceneNode): SceneNode =>
    getOrCreate(changed, node, () =>
      createNode({ ...node, mesh: node.mesh && changeMesh(node.mesh), children: node.children.map(change) }),
    );
  return { ...scene, root: change(scene.root) };
}
