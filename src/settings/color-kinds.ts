import { by, numbers, oneOf, type ValueKind } from './kinds.ts';

export const COLORMAP_NAMES = ['viridis'] as const;
export const COLORMAP = oneOf('NAME', COLORMAP_NAMES);

export const FIELD: ValueKind<string | undefined> = {
  placeholder: 'FIELD',
  expected: 'the name of a field',
  parse: (text) => text.trim() || null,
  format: (name) => name ?? 'none',
  dials: [],
};

export const RANGE: ValueKind<readonly [low: number, high: number]> = { ...numbers(['lo', 'hi'], by(1)), dials: [] };
