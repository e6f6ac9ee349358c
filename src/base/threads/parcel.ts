// Sends scenes, and other plain data, to workers.

/** A deep copy whose arrays are in shared memory. What was reached by two paths still is. */
export function packed<Data>(data: Data, known = new Map<unknown, unknown>()): Data {
  if (typeof data !== 'object' || data === null) return data;
  if (!known.has(data)) known.set(data, copyOf(data, known));
  return known.get(data) as Data;
}

function copyOf(data: object, known: Map<unknown, unknown>): object {
  if (ArrayBuffer.isView(data)) return shared(data);
  if (Array.isArray(data)) return data.map((item) => packed(item, known));
  if (Object.getPrototypeOf(data) !== Object.prototype) return data;
  return Object.fromEntries(Object.entries(data).map(([key, field]) => [key, packed(field, known)]));
}

/** All workers read this one copy. */
function shared(array: ArrayBufferView): ArrayBufferView {
  if (array.buffer instanceof SharedArrayBuffer) return array;
  const memory = new SharedArrayBuffer(array.byteLength);
  new Uint8Array(memory).set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
  const Kind = array instanceof Uint8Array ? Uint8Array : array.constructor;
  return new (Kind as new (memory: SharedArrayBuffer) => ArrayBufferView)(memory);
}
