// The syntax of a STEP file (ISO 10303-21), as far as its assembly and units need. The kernel reads the geometry.
import { getOrCreate } from '../../base/cached.ts';
import { decodeName } from '../text/encoding.ts';

/** A token as it is written, such as `#12`, `'name'` or `.MILLI.`, or a list. `TYPE(…)` is a token and then a list. */
export type StepValue = string | StepValue[];

const STRING_OR_COMMENT = String.raw`'[^']*(?:'|$)|/\*[^]*?(?:\*/|$)`;
const TOKEN = /(?:'[^']*')+|\/\*.*?\*\/|[()]|[^\s(),;']+/gs;

export const stepList = (value: StepValue | undefined): StepValue[] => (Array.isArray(value) ? value : []);

const fromCodes = (digits: string, width: number): string =>
  (digits.match(new RegExp(`.{${width}}`, 'g')) ?? [])
    .map((code) => String.fromCodePoint(Math.min(Number.parseInt(code, 16), 0x10ffff)))
    .join('');

/** The text of a string token, with its escapes undone (section 6.4.3). */
export function stepString(token: StepValue | undefined): string {
  if (typeof token !== 'string' || token[0] !== "'") return '';
  return decodeName(Buffer.from(token.slice(1, -1).replace(/[\r\n]/g, ''), 'latin1'))
    .replace(
      /''|\\\\|\\X([24])\\([\dA-F]*)\\X0\\|\\X\\([\dA-F]{2})|\\S\\(.)|\\PA\\/gi,
      (all, size, codes, byte, low) => {
        if (size) return fromCodes(codes, 2 * size);
        if (byte) return fromCodes(byte, 2);
        if (low) return String.fromCharCode(low.charCodeAt(0) + 128);
        return all.length === 2 ? all[0] : '';
      },
    )
    .trim();
}

/** An index of a file's entities, each of which is parsed only when it is asked for. Ids are such as `#12`. */
export class StepFile {
  readonly isCutOff: boolean;
  /** The start of the file up to each semicolon, and from there to the next. */
  private readonly statements: string[] = [];
  private readonly places = new Map<StepValue | undefined, number>();
  private readonly idsByType = new Map<string, string[]>();

  constructor(text: string) {
    let [start, isOver] = [0, false];
    for (const { 0: token, index } of text.matchAll(new RegExp(`${STRING_OR_COMMENT}|;`, 'g'))) {
      if (token === ';') {
        const statement = text.slice(start, index + 1);
        this.add(statement);
        isOver = /^\s*END-ISO-10303-21/.test(statement);
        if (isOver) break;
        start = index + 1;
      } else if (
        token[0] === '/' &&
        !text
          .slice(start, start + 200)
          .slice(0, index - start)
          .trim()
      ) {
        start = index + token.length;
      }
    }
    const endsSection = /^\s*ENDSEC/.test(this.statements.at(-1) ?? '');
    this.isCutOff = !isOver && !endsSection;
    if (!isOver) this.statements.push(`${endsSection ? '' : '\nENDSEC;'}\nEND-ISO-10303-21;`);
  }

  /** The entities of these types. A complex entity is of each type that it lists. */
  all(...types: string[]): string[] {
    return types.flatMap((type) => this.idsByType.get(type) ?? []);
  }

  /** The fields of a simple entity, or those of one type in an entity. There are none if it is not of that type. */
  fields(id: StepValue | undefined, type?: string): StepValue[] {
    const statement = this.statements[this.places.get(id) ?? -1] ?? '';
    const open: StepValue[][] = [[]];
    for (const token of statement.slice(statement.indexOf('=') + 1).match(TOKEN) ?? []) {
      if (token === '(') open.push([]);
      else if (token === ')' && open.length > 1) open[open.length - 2].push(open.pop() ?? []);
      else if (!token.startsWith('/*')) open[open.length - 1].push(token);
    }
    const [entity] = open;
    const typed = Array.isArray(entity[0]) ? entity[0] : entity;
    const at = type ? typed.indexOf(type) : 0;
    return at < 0 ? [] : stepList(typed[at + 1]);
  }

  /** How many entities are referred to, but are not in the file. */
  countMissing(): number {
    const missing = new Set<string>();
    const reference = new RegExp(`${STRING_OR_COMMENT}|#\\d+`, 'g');
    for (const place of this.places.values()) {
      for (const token of this.statements[place].match(reference) ?? [])
        if (token[0] === '#' && !this.places.has(token)) missing.add(token);
    }
    return missing.size;
  }

  /** The file with some entities replaced. An empty text leaves one out. */
  edited(changes: ReadonlyMap<StepValue, string>): Uint8Array {
    const statements = this.statements.slice();
    for (const [id, text] of changes) {
      const place = this.places.get(id);
      if (place !== undefined) statements[place] = text && `\n${id}=${text};`;
    }
    return Buffer.from(statements.join(''), 'latin1');
  }

  private add(statement: string): void {
    const [, id, type] = /^\s*(#\d+)\s*=\s*(\w*)/.exec(statement) ?? [];
    this.statements.push(statement);
    if (!id) return;
    this.places.set(id, this.statements.length - 1);
    for (const name of type ? [type] : (statement.match(/\b\w+(?=\s*\()/g) ?? []))
      getOrCreate(this.idsByType, name, () => []).push(id);
  }
}
