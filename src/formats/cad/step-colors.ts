// Colors that a STEP file gives to single instances of a product, after the CAx-IF's "Recommended Practices for Model
// Styling and Organization". The kernel reads all other colors.
import colorString from 'color-string';
import { fromSrgb, type Rgb } from '../../image/color.ts';
import { type StepFile, type StepValue, stepList, stepString } from './step-file.ts';

export interface InstanceColor {
  /** The styled item that gives it. */
  readonly id: StepValue;
  readonly color?: Rgb;
  /** The usage or the relationship that places the instance. There is none if the color is for less than that. */
  readonly place?: StepValue;
  /** Whether it is meant for one solid, of which the product may have several. */
  readonly isForSolid: boolean;
}

/** From a style assignment to the color of a surface. */
const STYLE_DEPTH = 7;

function colorIn(file: StepFile, styles: StepValue | undefined): Rgb | undefined {
  let ids = stepList(styles);
  for (let depth = 0; depth < STYLE_DEPTH; depth++) {
    ids = [...new Set(ids)].filter((id) => file.fields(id, 'CURVE_STYLE').length === 0);
    for (const id of ids) {
      const [, r, g, b] = file.fields(id, 'COLOUR_RGB').map(Number);
      if (Number.isFinite(r + g + b)) return fromSrgb(r, g, b);
      // These are the eight corners of the color cube, whatever CSS means by green.
      const named = colorString.get.rgb(stepString(file.fields(id, 'DRAUGHTING_PRE_DEFINED_COLOUR')[0]));
      if (named) return [Math.sign(named[0]), Math.sign(named[1]), Math.sign(named[2])];
    }
    ids = ids.flatMap((id) => file.fields(id).flat());
  }
  return undefined;
}

export function countColoredFaces(file: StepFile): number {
  const faces = new Set<StepValue>(file.all('ADVANCED_FACE'));
  return file.all('STYLED_ITEM', 'OVER_RIDING_STYLED_ITEM').filter((id) => faces.delete(file.fields(id)[2])).length;
}

export function instanceColors(file: StepFile): InstanceColor[] {
  const placesByStyle = new Map<StepValue, StepValue>();
  const definitions = new Map<StepValue, StepValue>();
  for (const id of file.all('SHAPE_DEFINITION_REPRESENTATION')) {
    const [shape, representation] = file.fields(id);
    definitions.set(representation, file.fields(shape)[2]);
  }
  for (const id of file.all('PRESENTATION_STYLE_BY_CONTEXT')) {
    const definition = definitions.get(file.fields(id)[1]);
    if (definition && file.fields(definition, 'NEXT_ASSEMBLY_USAGE_OCCURRENCE').length > 0)
      placesByStyle.set(id, definition);
  }
  const plain = placesByStyle.size > 0 ? file.all('STYLED_ITEM', 'OVER_RIDING_STYLED_ITEM') : [];
  return [...plain, ...file.all('CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM')].flatMap((id) => {
    const [, styles, item, , context] = file.fields(id);
    const places = context ? stepList(context) : stepList(styles).flatMap((style) => placesByStyle.get(style) ?? []);
    if (places.length === 0) return [];
    const is = (type: string): boolean => file.fields(item, type).length > 0;
    const place = places.length === 1 && !is('ADVANCED_FACE') ? places[0] : undefined;
    return { id, color: colorIn(file, styles), place, isForSolid: is('MANIFOLD_SOLID_BREP') };
  });
}
