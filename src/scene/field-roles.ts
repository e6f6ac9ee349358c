// No format says what a field is for, so its name and its values have to tell.
import { cached } from '../base/cached.ts';
import { type DataField, type FieldValues, type ListedAttribute, lengthAt } from '../geometry/attributes.ts';

/** Both `GlobalNodeId` and `global_node_id` become `global node id`. */
const wordsOf = (name: string): string =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z]+/g, ' ')
    .trim();

const KIND =
  /\b(class(es|ification)?|labels?|category|types?|materials?|mat|mtl|seg(ment(ation)?)?|semantic|instance|cluster|region|group|part(ition)?|(sub)?domain|zone|tags?|physical)\b/;
const INDEX =
  /\b(ids?|idx|index|indices|ring|channel|return number|of returns)\b|\bnums?$|^(i|no|number|row|point|node)$/;
const FLAG = /\b(flags?|mask|valid|selected|ghost|synthetic|key point|withheld|overlap|flight line|user data)\b/;
/** Normals, texture coordinates and the scanner's own readings. */
const BY_PRODUCT =
  /\b(normals|normals? ?[xyz])$|^(normal|n ?[xyz]|texture [stuv]|tcoords|uv)$|\b(scan angle|gps time|timestamps?)\b/;
const UNNAMED = /^(column|unnamed)?$/;

/** Whether whole numbers under this name stand for kinds of things, and not for amounts. */
export const isLabelName = (name: string): boolean => [KIND, INDEX, FLAG].some((words) => words.test(wordsOf(name)));

export const isLabelField = ({ key, name }: ListedAttribute): boolean => key === 'fields' && isLabelName(name);

const areWhole = cached((values: FieldValues): boolean =>
  values.every((value) => Number.isInteger(value) || Number.isNaN(value)),
);

/** A label's name is not enough, as `material` may be a share. */
export const holdsLabels = ({ name, width, values }: DataField): boolean =>
  width === 1 && isLabelName(name) && areWhole(values);

function varies(field: DataField): boolean {
  const { values, width } = field;
  let first = Number.NaN;
  for (let i = 0; i < values.length / width; i++) {
    const value = width === 1 ? values[i] : lengthAt(field, i);
    if (!Number.isFinite(value)) continue;
    if (Number.isNaN(first)) first = value;
    // The lengths of unit vectors differ by their rounding.
    else if (Math.abs(value - first) > (width === 1 ? 0 : 1e-4 * first)) return true;
  }
  return false;
}

/** Whether a picture of it says something: it is no constant, index, flag or normal. */
export function isMeaningful(field: DataField): boolean {
  const { name, values } = field;
  const words = wordsOf(name);
  if (BY_PRODUCT.test(words)) return false;
  if ((FLAG.test(words) || (INDEX.test(words) && !KIND.test(words))) && values.every(Number.isInteger)) return false;
  if (UNNAMED.test(words) && values.every((value, i) => value === values[0] + i)) return false;
  return varies(field);
}
