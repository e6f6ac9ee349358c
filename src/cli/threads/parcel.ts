// Sends scenes, and other plain data, to workers.
import { DEFAULT_MATERIAL } from '../../scene/material.ts';

/** The renderer knows an unpainted surface by the identity of these, which a copy would lose. */
const CONSTANTS: readonly unknown[] = [DEFAULT_MATERIAL, DEFAULT_MATERIAL.bodyColor];

export interface Parcel<Data> {
  readonly data: Data;
  readonly constants: readonly unknown[];
}

/** A deep copy, in which `known` objects have stand-ins. What was reached by two paths still is. */
function copied<Data>(data: Data, known: Map<unknown, unknown>): Data {
  if (typeof data !== 'object' || data === null) return data;
  if (!known.has(data)) known.set(data, copyOf(data, known));
  return known.get(data) as Data;
}

function copyOf(data: object, known: Map<unknown, unknown>): object {
  if (ArrayBuffer.isView(data)) return shared(data);
  if (Array.isArray(data)) return data.map((item) => copied(item, known));
  if (Object.getPrototypeOf(data) !== Object.prototype) return data;
  return Object.fromEntries(Object.entries(data).map(([key, field]) => [key, copied(field, known)]));
}

/** All workers read this one copy. */
function shared(array: ArrayBufferView): ArrayBufferView {
  if (array.buffer instanceof SharedArrayBuffer) return array;
  const memory = new SharedArrayBuffer(array.byteLength);
  new Uint8Array(memory).set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength));
  const Kind = array instanceof Uint8Array ? Uint8Array : array.constructor;
  return new (Kind as new (memory: SharedArrayBuffer) => ArrayBufferView)(memory);
}

export const packed = <Data>(data: Data): Parcel<Data> => copied({ data, constants: CONSTANTS }, new Map());

export const unpacked = <Data>({ data, constants }: Parcel<Data>): Data =>
  copied(data, new Map(constants.map((constant, i) => [constant, CONSTANTS[i]])));
