// The products of a STEP file and where each is placed, after the CAx-IF's "Recommended Practices for Assembly".
//
// The kernel can assemble them too, but it then copies every instance, flattens all but two levels, and loses the
// colors of faces in any part that was moved. So it gets the products loose, and they are put together here.
import { getOrCreate } from '../../base/cached.ts';
import { inOrder, type Matrix, matrixOfRows, translation, transposed } from '../../math/matrix.ts';
import { cross, dot, normalize, scale, type Vec3 } from '../../math/vector.ts';
import { countColoredFaces, type InstanceColor, instanceColors } from './step-colors.ts';
import { type StepFile, type StepValue, stepList, stepString } from './step-file.ts';
import { MILLIMETER, metersOfContext } from './step-units.ts';

export interface StepComponent {
  readonly product: Product;
  readonly matrix: Matrix;
  readonly paint?: InstanceColor;
}

export interface Product {
  readonly name: string;
  readonly representations: StepValue[];
  readonly components: StepComponent[];
  /** Other files that may hold its shape. */
  readonly files: string[];
}

export interface StepAssembly {
  /** By the id of the entity, which is also the name that the kernel gives back. */
  readonly products: ReadonlyMap<StepValue, Product>;
  /** Those that are no component of another. */
  readonly roots: readonly Product[];
  /** The length of the unit, if the file says. */
  readonly meters?: number;
  /** How many colors for instances belong to no component. */
  readonly unusedColors: number;
  /** How many faces have a color of their own that the kernel may lose, because it moves their parts itself. */
  readonly unsureColors: number;
  /** The edits that make the file that the kernel gets. */
  readonly changes: ReadonlyMap<StepValue, string>;
}

const WITH_DOCUMENTS = 'PRODUCT_DEFINITION_WITH_ASSOCIATED_DOCUMENTS';

function vectorOf(file: StepFile, id: StepValue | undefined): Vec3 | undefined {
  const [x, y, z] = stepList(file.fields(id)[1]).map(Number);
  return Number.isFinite(x + y + z) ? [x, y, z] : undefined;
}

/** An AXIS2_PLACEMENT_3D, with the defaults of ISO 10303-42. */
function placementOf(file: StepFile, id: StepValue, factor: number): { rotation: Matrix; origin: Vec3 } | undefined {
  const [origin, axis = [0, 0, 1] as Vec3, reference] = file
    .fields(id, 'AXIS2_PLACEMENT_3D')
    .slice(1)
    .map((vector) => vectorOf(file, vector));
  const z = normalize(axis);
  const y = normalize(cross(z, reference ?? (Math.abs(z[0]) === 1 ? [0, 1, 0] : [1, 0, 0])));
  const x = cross(y, z);
  if (!origin || !(dot(x, x) > 0.5)) return undefined;
  return { rotation: transposed(matrixOfRows([...x, 0], [...y, 0], [...z, 0])), origin: scale(origin, factor) };
}

/** From a component's space to its parent's, if the relationship is of the usual kind. */
function matrixOfRelation(file: StepFile, relation: StepValue, parent: Product, meters: number): Matrix | undefined {
  const shapes = file.fields(relation, 'REPRESENTATION_RELATIONSHIP').slice(2);
  const [transformation] = file.fields(relation, 'REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION');
  const axes = file.fields(transformation, 'ITEM_DEFINED_TRANSFORMATION').slice(2);
  if (shapes.length !== 2 || axes.length !== 2) return undefined;
  // The component should come first, in both pairs. Some programs reverse either.
  const contents = shapes.map((shape) => file.fields(shape));
  const holds = (shape: number, item: number): boolean => stepList(contents[shape][1]).includes(axes[item]);
  if (!(holds(0, 0) && holds(1, 1)) && holds(0, 1) && holds(1, 0)) axes.reverse();
  const placements = axes.map((id, i) =>
    placementOf(file, id, (metersOfContext(file, contents[i][2]) ?? meters) / meters),
  );
  const [from, to] = parent.representations.includes(shapes[0]) ? placements.reverse() : placements;
  if (!from || !to) return undefined;
  return inOrder(translation(scale(from.origin, -1)), transposed(from.rotation), to.rotation, translation(to.origin));
}

/** The products by their own ids, and by those of their definitions. */
function findProducts(file: StepFile): Record<'products' | 'byDefinition', Map<StepValue, Product>> {
  const [products, byDefinition] = [new Map<StepValue, Product>(), new Map<StepValue, Product>()];
  for (const definition of file.all('PRODUCT_DEFINITION', WITH_DOCUMENTS)) {
    const id = file.fields(file.fields(definition)[2])[2];
    const [number, title] = file.fields(id, 'PRODUCT').map(stepString);
    if (number === undefined) continue;
    const product = getOrCreate(products, id, () => ({
      name: title || number,
      representations: [],
      components: [],
      files: [],
    }));
    byDefinition.set(definition, product);
  }
  for (const id of file.all('SHAPE_DEFINITION_REPRESENTATION')) {
    const [shape, representation] = file.fields(id);
    byDefinition.get(file.fields(shape)[2])?.representations.push(representation);
  }
  return { products, byDefinition };
}

function addFiles(file: StepFile, byDefinition: ReadonlyMap<StepValue, Product>): void {
  function add(definition: StepValue, document: StepValue): void {
    const name = stepString(file.fields(document, 'DOCUMENT_FILE')[0]);
    if (name) byDefinition.get(definition)?.files.push(name);
  }
  for (const id of file.all('APPLIED_DOCUMENT_REFERENCE')) {
    const [document, , definitions] = file.fields(id);
    for (const definition of stepList(definitions)) add(definition, document);
  }
  for (const id of file.all(WITH_DOCUMENTS)) for (const document of stepList(file.fields(id)[4])) add(id, document);
}

export function readAssembly(file: StepFile): StepAssembly {
  const { products, byDefinition } = findProducts(file);
  addFiles(file, byDefinition);
  const usages = new Map<StepValue, (Product | undefined)[]>();
  for (const id of file.all('NEXT_ASSEMBLY_USAGE_OCCURRENCE')) {
    const [, , , parent, child] = file.fields(id);
    usages.set(id, [byDefinition.get(parent), byDefinition.get(child)]);
  }
  const used = new Set([...usages.values()].map(([, child]) => child));
  const roots = [...products.values()].filter((product) => !used.has(product));
  // Each part may have a unit of its own. That of the whole counts.
  const contexts = roots.flatMap(({ representations }) => representations.map((id) => file.fields(id)[2]));
  const unit = (context: StepValue): number | undefined => metersOfContext(file, context);
  const meters = unit([...contexts, ...file.all('GLOBAL_UNIT_ASSIGNED_CONTEXT')].find(unit) ?? '');

  const renamed = new Map<StepValue, string>();
  for (const id of products.keys()) renamed.set(id, `PRODUCT('${id}','${id}','',(${file.fields(id)[3] ?? ''}))`);
  const changes = new Map(renamed);
  const colors = instanceColors(file);
  // The kernel would give these colors to all instances.
  for (const { id } of colors) changes.set(id, `STYLED_ITEM('',(),${file.fields(id)[2]})`);
  const paints = new Map(colors.map((paint) => [paint.place, paint]));
  const placed: [Product, StepComponent][] = [];
  for (const id of file.all('CONTEXT_DEPENDENT_SHAPE_REPRESENTATION')) {
    const [relation, shape] = file.fields(id);
    const usage = file.fields(shape)[2];
    const [parent, child] = usages.get(usage) ?? [];
    const matrix = parent && matrixOfRelation(file, relation, parent, meters ?? MILLIMETER);
    if (!parent || !child || !matrix || changes.has(usage)) continue;
    placed.push([parent, { product: child, matrix, paint: paints.get(usage) ?? paints.get(relation) }]);
    for (const entity of [id, relation, shape, usage]) changes.set(entity, '');
  }
  // Rarer ways to place a part are left to the kernel, with the whole assembly.
  if (placed.length < usages.size)
    return { products, roots, meters, unusedColors: 0, unsureColors: countColoredFaces(file), changes: renamed };
  for (const [parent, component] of placed) parent.components.push(component);
  const unusedColors = colors.filter(({ color, place }) => color && !(place && changes.has(place))).length;
  return { products, roots, meters, unusedColors, unsureColors: 0, changes };
}
