import type { ModelFormat } from '../formats.ts';

export const ROBOT_FORMATS: readonly ModelFormat[] = [];
