import { InputError } from '../../base/errors.ts';
import { nearName } from '../../base/near-name.ts';
import { counted } from '../../base/words.ts';
import type { Rgb } from '../../image/color.ts';
import { parseColor } from '../../image/css-color.ts';
import { type Vec3, vectorAt } from '../../math/vector.ts';
import { printableLine } from '../reader.ts';
import type { Advice } from './advice.ts';

/** The keys and list indices that lead to a value. */
export type Path = readonly (string | number)[];

const LONGEST_QUOTE = 60;
const LONGEST_PATH = 10;
const MOST_NAMES_LISTED = 20;
/** Leaves float32 room to add lengths. */
export const LARGEST_NUMBER = 1e30;

const shortened = (text: string): string =>
  printableLine(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);

export const quoted = (text: string): string => `"${shortened(text)}"`;

/** Such as `scene[1].children[0].line`. */
function pathText(path: Path): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${shortened(step)}`));
  if (steps.length > LONGEST_PATH) steps.splice(2, steps.length - LONGEST_PATH, '…');
  return steps.join('').replace(/^\./, '');
}

/** A mistake in a description. */
export class FieldError extends InputError {
  readonly path: Path;

  constructor(path: Path, cause: string) {
    super(path.length > 0 ? `${pathText(path)}: ${cause}` : cause);
    this.path = path;
  }
}

/** The end of a message about a word that is none of `known`: the one that is near, or else all if they are few. */
export function hint(word: string, known: readonly string[]): string {
  if (known.length === 0) return '; there are none';
  const near = nearName(word, known);
  if (near !== undefined) return `; did you mean ${quoted(near)}?`;
  return known.length <= MOST_NAMES_LISTED ? `; choose from ${known.map(shortened).join(', ')}` : '';
}

/** YAML reads `radius:1` as one word. */
const spacingAdvice = (value: unknown): string | undefined =>
  typeof value === 'string' && /^\w+:[^\s\\/]/.test(value) ? 'put a space after the colon' : undefined;

/** A key with nothing under it, `emptyKey`, is a sign that what follows it lacks an indent. */
function keyAdvice(key: string, known: readonly string[], adviceFor?: Advice, emptyKey?: string): string {
  const isMiscased = known.some((name) => name.toLowerCase() === key.toLowerCase());
  const advice = isMiscased ? undefined : (spacingAdvice(key) ?? adviceFor?.(key));
  if (!advice) return hint(key, known);
  return `; ${advice}${emptyKey ? `, or indent it further to put it inside "${emptyKey}"` : ''}`;
}

function describe(value: unknown): string {
  if (value === null || value === undefined) return 'nothing';
  if (typeof value === 'string') return quoted(value);
  if (Array.isArray(value)) return `a list of ${counted(value.length, 'item')}`;
  return typeof value === 'object' ? 'a mapping' : shortened(String(value));
}

/** A value of unknown type that knows its place, so that each way to read it can say what is wrong and where. */
export class Field {
  readonly value: unknown;
  private readonly parent?: Field;
  private readonly key: string | number;

  constructor(value: unknown, parent?: Field, key: string | number = '') {
    this.value = value;
    this.parent = parent;
    this.key = key;
  }

  get isMapping(): boolean {
    const { value } = this;
    return typeof value === 'object' && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);
  }

  fail(cause: string): never {
    const path: (string | number)[] = [];
    for (let field: Field = this; field.parent; field = field.parent) path.push(field.key);
    throw new FieldError(path.reverse(), cause);
  }

  expected(what: string, advice = spacingAdvice(this.value)): never {
    return this.fail(`expected ${what}, but found ${describe(this.value)}${advice ? `; ${advice}` : ''}`);
  }

  /** YAML reads a key with nothing under it as null, which counts as an empty list. */
  items(what: string): Field[] {
    const list = this.value === null ? [] : this.value;
    if (Array.isArray(list)) return Array.from(list, (item, i) => new Field(item, this, i));
    return this.expected(what, this.isMapping ? 'start each item of a list with "- "' : undefined);
  }

  /** A mapping whose keys the author chooses. */
  entries(what: string): [string, Field][] {
    const isDashed = Array.isArray(this.value) && this.value.length > 0 && new Field(this.value[0]).isMapping;
    if (this.value !== null && !this.isMapping)
      this.expected(what, isDashed ? 'leave out the "- " before its keys' : undefined);
    return Object.entries(this.value ?? {})
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => [key, new Field(value, this, key)]);
  }

  /** A mapping with some of these keys, and no others. */
  fields<Key extends string>(what: string, known: readonly Key[], adviceFor?: Advice): Partial<Record<Key, Field>> {
    const found: Partial<Record<Key, Field>> = {};
    let emptyKey: string | undefined;
    for (const [key, field] of this.entries(what)) {
      if (!known.includes(key as Key)) field.fail(`unknown key${keyAdvice(key, known, adviceFor, emptyKey)}`);
      found[key as Key] = field;
      if (field.value === null) emptyKey = key;
    }
    return found;
  }

  /** A mapping whose keys are those of `readers`, each read by its own. */
  record<Result>(
    what: string,
    readers: { [Key in keyof Result]-?: (field: Field) => Result[Key] },
    adviceFor?: Advice,
  ): Partial<Result> {
    const fields = Object.entries(this.fields(what, Object.keys(readers), adviceFor)) as [keyof Result, Field][];
    return Object.fromEntries(fields.map(([key, field]) => [key, readers[key](field)])) as Partial<Result>;
  }

  number(low = -LARGEST_NUMBER, high = LARGEST_NUMBER): number {
    const { value } = this;
    if (typeof value === 'number' && value >= low && value <= high) return value;
    const isAnyNumber = low === -LARGEST_NUMBER && !Number.isFinite(value);
    return this.expected(isAnyNumber ? 'a number' : `a number from ${low} to ${high}`);
  }

  /** `unnamed` is what an axis that a mapping leaves out would be, for the advice. */
  numbers(count: number, unnamed = 0): number[] {
    const what = `a list of ${count} numbers between commas`;
    if (Array.isArray(this.value) && this.value.length === count) return this.items(what).map((item) => item.number());
    const axes = ['x', 'y', 'z', 'w'].slice(0, count);
    const given = new Map(this.isMapping ? this.entries(what).map(([key, { value }]) => [key, value]) : []);
    const isByAxis =
      given.size > 0 && [...given].every(([key, value]) => axes.includes(key) && typeof value === 'number');
    const example = isByAxis ? axes.map((axis) => given.get(axis) ?? unnamed) : axes;
    return this.expected(what, count <= 3 ? `write [${example.join(', ')}]` : undefined);
  }

  vector(unnamed?: number): Vec3 {
    return vectorAt(this.numbers(3, unnamed));
  }

  boolean(): boolean {
    return typeof this.value === 'boolean' ? this.value : this.expected('true or false');
  }

  /** YAML reads a name such as `2` as a number. */
  name(what = 'a name'): string {
    return typeof this.value === 'string' || typeof this.value === 'number' ? String(this.value) : this.expected(what);
  }

  choice<Name extends string>(names: readonly Name[]): Name {
    const word = this.name(`one of ${names.join(', ')}`);
    const found = names.find((name) => name === word.toLowerCase());
    return found ?? this.fail(`unknown value ${quoted(word)}${hint(word, names)}`);
  }

  /** What this field names, among those of a kind that the file has declared. */
  lookUp<Value>(kind: string, declared: ReadonlyMap<string, Value>): Value {
    const name = this.name(`the name of a ${kind}`);
    return declared.get(name) ?? this.fail(`no ${kind} is named ${quoted(name)}${hint(name, [...declared.keys()])}`);
  }

  color(): Rgb {
    if (this.value === null) this.fail('no color: put a hex code in quotes, as # starts a comment');
    const color = typeof this.value === 'string' ? parseColor(this.value) : undefined;
    return color ?? this.expected('an opaque CSS color, such as gold or "#ff8000"');
  }
}
