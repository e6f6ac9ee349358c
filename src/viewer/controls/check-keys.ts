import type { Binding } from './keys.ts';

export const CHECK_KEYS: readonly Binding[] = [];
