import type { ModelFormat } from '../formats.ts';

export const VTK_FORMATS: readonly ModelFormat[] = [];
