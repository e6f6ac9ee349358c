import type { ModelFormat } from '../formats.ts';

export const CAD_FORMATS: readonly ModelFormat[] = [];
