// For arrays that a hot loop indexes directly, several under one count. A list that is appended to is a `Growable`.

/** A copy of a typed array with room for at least `length` entries, and as many again to come. */
export function withCapacity<T extends Int32Array | Float32Array | Float64Array>(array: T, length: number): T {
  const larger = new (array.constructor as new (length: number) => T)(length * 2);
  larger.set(array);
  return larger;
}
