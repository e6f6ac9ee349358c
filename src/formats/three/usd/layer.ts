// One USD file, whether text or binary, before it is composed with others.

import { posix } from 'node:path';
import { latin1 } from '../../text/encoding.ts';

/** A reference, a payload or a sublayer. Without an `asset`, it stays in its own layer stack. */
export interface UsdArc {
  readonly asset?: string;
  readonly path?: string;
  /** Of its time codes. */
  readonly offset?: number;
  readonly scale?: number;
}

/** How a layer edits the list that weaker layers give. A path or a name is a `UsdArc` with only its `path`. */
export type ListEdit = Partial<Record<'explicit' | 'add' | 'prepend' | 'append' | 'delete' | 'reorder', UsdArc[]>>;

/** An attribute or a relationship. Vectors and their lists are flat, quaternions end in w, and null blocks a value. */
export interface PropertySpec {
  typeName?: string;
  default?: unknown;
  timeSamples?: { readonly times: ArrayLike<number>; readonly values: readonly unknown[] };
  /** What it points at, or is connected to. */
  targets?: ListEdit;
  /** Metadata, such as `interpolation`. */
  [key: string]: unknown;
}

/** What one layer says about a prim, or about one of its variants. */
export interface PrimSpec {
  /** Metadata, with `specifier` and `typeName`, under the names that binary files use. */
  readonly fields: Record<string, unknown>;
  readonly properties: Map<string, PropertySpec>;
  readonly children: Map<string, PrimSpec>;
  readonly variantSets: Map<string, Map<string, PrimSpec>>;
}

export const SPECIFIERS = ['def', 'over', 'class'];

export const createSpec = (fields: PrimSpec['fields'] = {}): PrimSpec => ({
  fields,
  properties: new Map(),
  children: new Map(),
  variantSets: new Map(),
});

/** An asset's name from the model's folder, given that of the layer which names it. */
export function assetPath(layerName: string, asset: string): string {
  const name = asset.replaceAll('\\', '/');
  return /^(\/|\w+:)/.test(name) ? name : posix.join(posix.dirname(layerName), name);
}

export const isCrate = (bytes: Uint8Array): boolean => latin1(bytes.subarray(0, 8)) === 'PXR-USDC';
export const isPackage = (bytes: Uint8Array): boolean => latin1(bytes.subarray(0, 4)) === 'PK\x03\x04';

/** Starts the note in which the worker names a layer that it lacks. */
export const MISSING_LAYER = 'missing layer ';
