/** A shorter array is copied to another thread in no time. */
export const SHARED_LENGTH = 1 << 16;

export interface ArrayType<T> {
  new (length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

/**
 * A new array of zeros. A long one is in shared memory, where other threads can read it. Do not use it for scratch
 * arrays, because the engine is slow to free shared memory.
 */
export function sharedArray<T>(Type: ArrayType<T>, length: number): T {
  if (length < SHARED_LENGTH) return new Type(length);
  const Shared = Type as unknown as new (memory: SharedArrayBuffer) => T;
  return new Shared(new SharedArrayBuffer(length * Type.BYTES_PER_ELEMENT));
}
