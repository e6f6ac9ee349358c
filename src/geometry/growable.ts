type Numbers = Float64Array | Float32Array | Uint32Array;

/** Up to this length, fewer copies matter more than the address space that lies unused. */
const LARGE = 1 << 24;

/** A typed array that grows at its end. Hot loops call `reserve`, write into what it returns, and set `length`. */
export class Growable<T extends Numbers> {
  values: T;
  length = 0;
  /** Kept apart from `values`, whose type varies, so that checking it is cheap. */
  private capacity: number;
  private readonly Type: new (
    length: number,
  ) => T;

  /** `capacity` is a length, or the storage. Spare room is cheap, as the system provides memory only once it is used. */
  constructor(Type: new (length: number) => T, capacity: number | T = 0) {
    this.Type = Type;
    this.values = typeof capacity === 'number' ? new Type(Math.ceil(capacity)) : capacity;
    this.capacity = this.values.length;
  }

  /** The storage, with room for `count` more. */
  reserve(count: number): T {
    if (this.length + count > this.capacity) this.grow(count);
    return this.values;
  }

  push(value: number): void {
    this.reserve(1)[this.length++] = value;
  }

  /** Appends `count` numbers from the start of `source`. */
  append(source: Float64Array, count: number): void {
    const values = this.reserve(count);
    for (let i = 0; i < count; i++) values[this.length + i] = source[i];
    this.length += count;
  }

  padTo(length: number, value: number): void {
    if (length <= this.length) return;
    this.reserve(length - this.length).fill(value, this.length, length);
    this.length = length;
  }

  /** What has been added, without a copy. */
  view(): T {
    return this.values.subarray(0, this.length) as T;
  }

  private grow(count: number): void {
    const larger = new this.Type(Math.max(this.length + count, this.length * (this.length < LARGE ? 4 : 2), 64));
    larger.set(this.view());
    this.values = larger;
    this.capacity = larger.length;
  }
}
