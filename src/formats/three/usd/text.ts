// USD's text form. three.js's parser goes by lines, and skips overs, classes, variants and most metadata.

import { getOrCreate } from '../../../base/cached.ts';
import { InputError } from '../../../base/errors.ts';
import { checkDepth } from '../../limits.ts';
import { createSpec, type ListEdit, type PrimSpec, type PropertySpec, SPECIFIERS, type UsdArc } from './layer.ts';

const SPACE = /(?:\s+|#.*|\/\/.*|\/\*[\s\S]*?\*\/)*/y;
const NUMBER = /[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf\b|nan\b)/gi;
const STRING = /"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/;
const WORD = /[\p{L}_][\p{XID_Continue}:.]*(?:\[ *\])?/u;
const TOKEN = new RegExp(
  `${STRING.source}|@@@.*?@@@|@[^@\\n]*@|<[^<>\\n]*>|${NUMBER.source}|${WORD.source}|[^]|$`,
  'uy',
);
const LIST_EDITS = ['add', 'prepend', 'append', 'delete', 'reorder'];
const QUALIFIERS = ['custom', 'uniform', 'varying', 'config'];
const BINARY_NAMES = new Map([
  ['inherits', 'inheritPaths'],
  ['variants', 'variantSelection'],
  ['variantSets', 'variantSetNames'],
]);
const LISTS = ['inheritPaths', 'specializes', 'references', 'payload', 'variantSetNames'];

const unquoted = (token: string): string =>
  /^["'@<]/.test(token) ? token.slice(...(/^("""|'''|@@@)/.test(token) ? [3, -3] : [1, -1])) : token;

const numberOf = (word: string): number => Number(word.replace('inf', 'Infinity'));

const arcsOf = (value: unknown): UsdArc[] =>
  [value ?? []].flat().map((item) => (typeof item === 'string' ? { path: item } : (item as UsdArc)));

class TextLayer {
  private readonly text: string;
  private token = '';
  /** Just past `token`. */
  private at = 0;

  constructor(text: string) {
    this.text = text;
    this.next();
  }

  private next(): string {
    const taken = this.token;
    SPACE.lastIndex = this.at;
    SPACE.test(this.text);
    TOKEN.lastIndex = SPACE.lastIndex;
    this.token = TOKEN.exec(this.text)?.[0] ?? '';
    this.at = TOKEN.lastIndex;
    return taken;
  }

  private take(token: string): boolean {
    return this.token === token && this.next() === token;
  }

  private expect(pattern: RegExp, what: string): string {
    if (pattern.test(this.token)) return this.next();
    if (this.token === '') throw new InputError('the file is cut off');
    throw new InputError(`line ${this.text.slice(0, this.at).split(/\r\n?|\n/).length}: expected ${what}`);
  }

  private name(): string {
    return this.expect(/^[\p{L}_]/u, 'a name');
  }

  private quoted(): string {
    return unquoted(this.expect(/^["']./s, 'a name in quotes'));
  }

  private listEdit(): keyof ListEdit {
    return LIST_EDITS.includes(this.token) ? (this.next() as keyof ListEdit) : 'explicit';
  }

  /** Nearly all of a file is lists of numbers, which are taken whole. */
  private numbers(): number[] | undefined {
    const end = this.text.indexOf(']', this.at);
    const content = this.text.slice(this.at, Math.max(end, 0));
    if (end < 0 || /[^-+.,()\s\de]/.test(content)) return undefined;
    this.at = end + 1;
    this.next();
    return content.match(NUMBER)?.map(Number) ?? [];
  }

  /** In metadata, an asset or a path is a `UsdArc`. */
  private value(isMetadata = false): unknown {
    const numbers = this.token === '[' && this.numbers();
    if (numbers) return numbers;
    const token = this.expect(/^([-+.\d"'@<].|[\d[({\p{L}_])/su, 'a value');
    if (token === '{') return this.dictionary();
    if (token === '[' || token === '(') {
      const items: unknown[] = [];
      while (!this.take(token === '[' ? ']' : ')')) if (!this.take(',')) items.push(this.value(isMetadata));
      return items.flat();
    }
    if (isMetadata && /^[@<]/.test(token)) {
      const asset = token[0] === '@' ? unquoted(token) : undefined;
      const path = asset === undefined ? token : this.token[0] === '<' ? this.next() : '';
      return { ...this.metadata({}), asset, path: unquoted(path) };
    }
    if (/^([-+.\d]|inf$|nan$)/.test(token)) return numberOf(token);
    if (token === 'true' || token === 'false') return token === 'true';
    return token === 'None' ? null : unquoted(token);
  }

  /** Entries are `type key = value`, or `key: value` as in time samples. */
  private dictionary(): Record<string, unknown> {
    const entries: Record<string, unknown> = Object.create(null);
    for (let key = ''; !this.take('}'); ) {
      if (this.take('=') || this.take(':')) entries[key] = this.value();
      else key = unquoted(this.expect(/./s, '}'));
    }
    return entries;
  }

  private metadata(fields: Record<string, unknown>): Record<string, unknown> {
    if (!this.take('(')) return fields;
    while (!this.take(')')) {
      if (/^["';]/.test(this.token) && this.next()) continue;
      const edit = this.listEdit();
      const word = this.name();
      const key = BINARY_NAMES.get(word) ?? word;
      this.expect(/^=/, '=');
      const value = this.value(true);
      fields[key] = LISTS.includes(key) ? { ...(fields[key] as ListEdit), [edit]: arcsOf(value) } : value;
    }
    return fields;
  }

  private property({ properties }: PrimSpec): void {
    const edit = this.listEdit();
    while (QUALIFIERS.includes(this.token)) this.next();
    const typeName = this.name();
    // As in `reorder nameChildren = [...]`.
    if (this.take('=')) return void this.value();
    const [name, part] = this.name().split('.');
    const property = getOrCreate(properties, name, (): PropertySpec => ({ typeName }));
    const typed = (value: unknown): unknown =>
      typeName.startsWith('quat') && Array.isArray(value)
        ? value.map((_, i) => value[i % 4 < 3 ? i + 1 : i - 3])
        : value;
    if (this.take('=')) {
      const value = this.value();
      if (typeName === 'rel' || part === 'connect') property.targets = { ...property.targets, [edit]: arcsOf(value) };
      else if (part !== 'timeSamples') property[part ?? 'default'] = typed(value);
      else {
        const samples = Object.entries(value as object).sort(([a], [b]) => Number(a) - Number(b));
        property.timeSamples = {
          times: samples.map(([time]) => Number(time)),
          values: samples.map(([, v]) => typed(v)),
        };
      }
    }
    this.metadata(property);
  }

  private variantSet(depth: number): Map<string, PrimSpec> {
    this.expect(/^=/, '=');
    this.expect(/^\{/, '{');
    const variants = new Map<string, PrimSpec>();
    while (!this.take('}')) variants.set(this.quoted(), this.prim({}, depth + 1));
    return variants;
  }

  /** From its metadata on. The layer itself is the one at depth 0, and has no braces. */
  prim(fields: PrimSpec['fields'], depth: number): PrimSpec {
    checkDepth(depth);
    const spec = createSpec(this.metadata(fields));
    if (depth > 0) this.expect(/^\{/, '{');
    while (!this.take(depth > 0 ? '}' : '')) {
      if (SPECIFIERS.includes(this.token)) {
        const specifier = this.next();
        const typeName = /^["']/.test(this.token) ? undefined : this.name();
        spec.children.set(this.quoted(), this.prim({ specifier, typeName }, depth + 1));
      } else if (this.take('variantSet')) spec.variantSets.set(this.quoted(), this.variantSet(depth));
      else if (!this.take(';')) this.property(spec);
    }
    return spec;
  }
}

export const parseTextLayer = (text: string): PrimSpec => new TextLayer(text).prim({}, 0);
