import type { ModelFormat } from '../formats.ts';

export const SCAN_FORMATS: readonly ModelFormat[] = [];
