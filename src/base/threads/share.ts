import { type ArrayType, SHARED_LENGTH, sharedArray } from '../shared-memory.ts';
import type { Steps } from '../steps.ts';

/** About how many numbers are copied in one step. */
const COPY_LENGTH = 1 << 21;

/**
 * A deep copy of plain data, such as a scene, whose long arrays are in shared memory, so that any number of workers can
 * read them. An object that is reached by two paths is still one object.
 */
export function* shareable<Data>(data: Data): Steps<Data> {
  const copies = new Map<object, object>();
  let sincePause = 0;

  function* copyArray(array: Uint8Array): Steps<object> {
    // Sending a view would send all of the buffer that it is part of.
    const isCheapToSend = array.length < SHARED_LENGTH && array.byteLength === array.buffer.byteLength;
    if (isCheapToSend || array.buffer instanceof SharedArrayBuffer) return array;
    const Type = Buffer.isBuffer(array) ? Uint8Array : (array.constructor as unknown as ArrayType<Uint8Array>);
    const copy = sharedArray(Type, array.length);
    for (let start = 0; start < array.length; start += COPY_LENGTH) {
      const run = array.subarray(start, start + COPY_LENGTH);
      copy.set(run, start);
      sincePause += run.length;
      if (sincePause < COPY_LENGTH) continue;
      sincePause = 0;
      yield;
    }
    return copy;
  }

  function* copyFields(value: object): Steps<object> {
    if (!Array.isArray(value) && Object.getPrototypeOf(value) !== Object.prototype) return value;
    const copy = (Array.isArray(value) ? value.slice() : { ...value }) as Record<string, unknown>;
    for (const key in copy) {
      const field = copy[key];
      if (typeof field !== 'object' || field === null) continue;
      if (!copies.has(field))
        copies.set(field, yield* ArrayBuffer.isView(field) ? copyArray(field as Uint8Array) : copyFields(field));
      copy[key] = copies.get(field);
    }
    return copy;
  }

  return ((yield* copyFields([data])) as Data[])[0];
}
