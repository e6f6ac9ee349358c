import type { ModelFormat } from '../formats.ts';

export const THREE_FORMATS: readonly ModelFormat[] = [];
