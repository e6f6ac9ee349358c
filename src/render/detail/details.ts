import type { Mesh } from '../../geometry/mesh.ts';
import { Levels } from './levels.ts';

/**
 * The levels of detail of every mesh that is asked about. Give one to a `Renderer`, or to several, and its moving
 * frames get cheaper as the levels are built. They are kept for as long as their mesh is.
 */
export class Details {
  private readonly known = new WeakMap<Mesh, Levels>();
  private readonly unfinished = new Set<Mesh>();
  private waiting: Mesh[] = [];
  private building?: Promise<void>;
  private current = new AbortController();

  /** A new mesh has none yet, and waits for `build`. Its levels stand in for `original`. */
  levelsOf(mesh: Mesh, original = mesh): Levels {
    let levels = this.known.get(mesh);
    if (!levels) {
      levels = new Levels(original);
      this.known.set(mesh, levels);
      this.unfinished.add(mesh);
      this.waiting.push(mesh);
    }
    return levels;
  }

  /** Starts on the meshes that wait. Resolves when none is left, and never rejects. */
  build(): Promise<void> | undefined {
    if (this.waiting.length > 0) this.building ??= this.buildAll();
    return this.building;
  }

  /** Stops all building. What was unfinished starts over if it is asked about again. */
  cancel(): void {
    this.current.abort();
    this.current = new AbortController();
    for (const mesh of this.unfinished) this.known.delete(mesh);
    this.unfinished.clear();
    this.waiting = [];
  }

  private async buildAll(): Promise<void> {
    const { buildLevels } = await import('./builder.ts');
    while (this.waiting.length > 0) {
      const meshes = this.waiting.splice(0);
      const { signal } = this.current;
      const tell: Parameters<typeof buildLevels>[1] = (progress) => {
        if (signal.aborted) return;
        this.known.get(meshes[progress.index])?.receive(progress);
        if (!progress.delivery) this.unfinished.delete(meshes[progress.index]);
      };
      // Without its levels, as when memory runs out, a mesh is only slower to draw.
      await buildLevels(meshes, tell, signal).catch(() => {});
    }
    this.building = undefined;
  }
}
