/** From this length on, a copy for another thread would be felt. */
const SHARED_LENGTH = 1 << 16;

export interface ArrayType<T> {
  new (length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

/**
 * Zeros for a mesh to keep. A long array is in shared memory, where other threads can read it. That is not for arrays
 * that are soon dropped, because the engine is in no hurry to free it.
 */
export function sharedArray<T>(Type: ArrayType<T>, length: number): T {
  if (length < SHARED_LENGTH) return new Type(length);
  const Shared = Type as unknown as new (memory: SharedArrayBuffer) => T;
  return new Shared(new SharedArrayBuffer(length * Type.BYTES_PER_ELEMENT));
}
