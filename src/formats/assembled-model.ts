import { assemblyOf } from '../scene/assembly.ts';
import { checkSceneLimits } from './limits.ts';
import type { ParsedModel } from './reader.ts';

/** Several models as one. Their parts and notes begin with their names. */
export function assembledModel(models: readonly (ParsedModel & { readonly name: string })[]): ParsedModel {
  const { scene, units, notes: disagreements } = assemblyOf(models);
  checkSceneLimits(scene.root);
  const allNotes = (): string[] => [
    ...models.flatMap(({ name, notes }) => notes.map((note) => `${name}: ${note}`)),
    ...disagreements,
  ];
  const notes = allNotes();
  const loadTextures: ParsedModel['loadTextures'] = async (backlog) => {
    for (const model of models) await model.loadTextures(backlog);
    notes.splice(0, notes.length, ...allNotes());
  };
  return { format: [...new Set(models.map(({ format }) => format))].join(', '), scene, units, notes, loadTextures };
}
