// The Point Cloud Library's "The PCD (Point Cloud Data) file format", and the versions before 0.7.
import { InputError } from '../../../base/errors.ts';
import { typeCodeOf } from '../../binary-numbers.ts';
import { checkPrimitiveCount } from '../../limits.ts';
import { decodeName } from '../../text/encoding.ts';
import { Scanner } from '../../text/scanner.ts';

export interface PcdField {
  readonly name: string;
  readonly type: number;
  readonly width: number;
}

export interface PcdHeader {
  readonly fields: readonly PcdField[];
  readonly count: number;
  /** Whether the points are the pixels of a sensor, row by row. */
  readonly isOrganized: boolean;
  readonly encoding: string;
  /** The offset of the data. */
  readonly end: number;
}

type Entries = ReadonlyMap<string, string[]>;

const ENCODINGS = ['ascii', 'binary', 'binary_compressed'];

export function readPcdHeader(bytes: Uint8Array): PcdHeader {
  const scanner = new Scanner(bytes);
  const entries = new Map<string, string[]>();
  while (!entries.has('data')) {
    if (!scanner.findRecord()) throw new InputError('the PCD header has no DATA line');
    const keyword = scanner.word();
    const start = scanner.at;
    scanner.nextLine();
    const line = decodeName(bytes.subarray(start, scanner.at));
    entries.set(keyword, line.replace(/ #.*/, '').trim().split(/ +/));
  }
  const encoding = entries.get('data')?.[0].toLowerCase() ?? '';
  if (!ENCODINGS.includes(encoding)) throw new InputError(`unknown PCD encoding "${encoding.slice(0, 40)}"`);
  const [width, height = 1, points] = ['width', 'height', 'points'].map((keyword) => countOf(entries, keyword));
  const count = points ?? (width === undefined ? undefined : width * height);
  if (count === undefined) throw new InputError('the PCD header has neither POINTS nor WIDTH');
  checkPrimitiveCount(count);
  const isOrganized = height > 1 && width !== 1;
  return { fields: fieldsIn(entries), count, isOrganized, encoding, end: Math.min(scanner.at, bytes.length) };
}

function countOf(entries: Entries, keyword: string): number | undefined {
  const word = entries.get(keyword)?.[0];
  if (word === undefined) return undefined;
  if (!/^\d{1,15}$/.test(word)) throw new InputError(`expected a count after ${keyword.toUpperCase()}`);
  return Number(word);
}

function fieldsIn(entries: Entries): PcdField[] {
  const names = entries.get('fields') ?? entries.get('columns') ?? [];
  const [sizes, kinds, widths] = Object.entries({ size: '4', type: 'F', count: '1' }).map(([keyword, usual]) => {
    const words = entries.get(keyword) ?? names.map(() => usual);
    if (words.length === names.length) return words;
    throw new InputError(`the PCD header has ${names.length} FIELDS, but ${words.length} of ${keyword.toUpperCase()}`);
  });
  return names.map((name, i) => {
    // The type of padding may be anything.
    const type = typeCodeOf((name === '_' ? 'u' : kinds[i].toLowerCase()) + sizes[i]);
    if (type >= 0 && /^\d{1,6}$/.test(widths[i])) return { name, type, width: Number(widths[i]) };
    throw new InputError(`the field "${name.slice(0, 40)}" has no valid TYPE, SIZE and COUNT`);
  });
}
