import { type ArrayType, sharedArray } from '../../base/shared-memory.ts';
import { Growable } from '../../geometry/growable.ts';
import { type Element, NOT_A_LIST, type Property } from './header.ts';

type Numbers = Float32Array | Float64Array | Uint32Array;

/** A property, and where its values go. Without `values` or `items` it is skipped. */
export interface Column extends Property {
  /** A scalar of row i goes to `values[i * stride + offset]`, and so does a list's length. */
  values: Numbers | undefined;
  stride: number;
  offset: number;
  items: Growable<Numbers> | undefined;
}

export interface List<T extends Numbers> {
  readonly lengths: Uint32Array;
  readonly items: Growable<T>;
}

/** The rows of an element. Ask for the properties that you need, and reading the body fills in what you were given. */
export class Table {
  readonly name: string;
  readonly columns: Column[];
  /** What the header says. */
  readonly promisedRows: number;
  /** No more than the file has room for, and in the end as many as were read. */
  rows: number;

  constructor({ name, count, properties }: Element, mostRows: number) {
    this.name = name;
    this.promisedRows = count;
    this.rows = properties.length > 0 ? Math.min(count, mostRows) : 0;
    this.columns = properties.map(({ name, spelling, type, lengthType }) => {
      return { name, spelling, type, lengthType, values: undefined, stride: 1, offset: 0, items: undefined };
    });
  }

  typeOf(name: string): number | undefined {
    return this.scalar(name)?.type;
  }

  /** The first of these groups of names that the element has, interleaved. A group is names parted by spaces. */
  tuples<T extends Numbers>(Type: ArrayType<T>, ...groups: string[]): T | undefined {
    const columns = groups
      .map((group) => group.split(' ').map((name) => this.scalar(name)))
      .find((all) => all.every(Boolean));
    if (!columns) return undefined;
    const length = this.rows * columns.length;
    // Wide numbers are narrowed into another array.
    const values = Type.BYTES_PER_ELEMENT > 4 ? new Type(length) : sharedArray(Type, length);
    for (const [offset, column] of columns.entries())
      Object.assign(column ?? {}, { values, stride: columns.length, offset });
    return values;
  }

  list<T extends Numbers>(Type: ArrayType<T>, ...names: string[]): List<T> | undefined {
    const column = this.columns.find(({ name, lengthType }) => lengthType !== NOT_A_LIST && names.includes(name));
    if (!column) return undefined;
    const list = { lengths: new Uint32Array(this.rows), items: new Growable(Type, sharedArray(Type, this.rows * 3)) };
    column.values = list.lengths;
    column.items = list.items;
    return list;
  }

  private scalar(name: string): Column | undefined {
    return this.columns.find((column) => column.name === name && column.lengthType === NOT_A_LIST);
  }
}
