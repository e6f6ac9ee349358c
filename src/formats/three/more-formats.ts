import type { ModelFormat } from '../formats.ts';

export const USD_AND_VOX_FORMATS: readonly ModelFormat[] = [];
