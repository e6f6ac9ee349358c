import type { Source } from '../files/source.ts';

interface DiffRequest {
  readonly json?: boolean;
  readonly tolerance?: number;
}

export async function printDifference(_sources: readonly Source[], _request: DiffRequest): Promise<void> {}
