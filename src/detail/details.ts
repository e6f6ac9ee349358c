import type { Thread } from '../base/threads/thread.ts';
import type { Mesh } from '../geometry/mesh.ts';
import { MeshLevels } from './levels.ts';
import { primitiveCount } from './simplify/pieces.ts';
import type { SimplifyJob } from './simplify/simplify.ts';

/** A smaller mesh gets levels only when it is drawn a second time, as it may be made anew for each frame. */
const URGENT_SIZE = 200_000;
/** The most pictures that make up one frame. */
const MOST_PANES = 8;

/**
 * The levels of detail of every mesh that is asked about. Give one to a `Renderer`, or to several, and its moving
 * frames get cheaper as the levels are built. They are kept for as long as their mesh is.
 */
export class LevelsOfDetail {
  private readonly known = new WeakMap<Mesh, MeshLevels>();
  private readonly askedOnce = new WeakSet<Mesh>();
  private waiting: SimplifyJob[] = [];
  private begun: SimplifyJob[] = [];
  /** Counts the pictures that have asked for levels. */
  private round = 0;
  private wasAsked = false;
  private building?: Promise<void>;
  private current = new AbortController();

  /** The levels of `mesh` so far, which stand in for `original`. */
  levelsOf(mesh: Mesh, original = mesh): MeshLevels | undefined {
    const known = this.known.get(mesh);
    this.wasAsked = true;
    if (known) {
      known.askedIn = this.round;
      return known;
    }
    if (primitiveCount(mesh) < URGENT_SIZE && !this.askedOnce.has(mesh)) {
      this.askedOnce.add(mesh);
      return undefined;
    }
    const levels = new MeshLevels(mesh, original);
    levels.askedIn = this.round;
    this.known.set(mesh, levels);
    this.waiting.push({ mesh, isWhole: false });
    return levels;
  }

  /** Has the full mesh cut into pieces too. That takes more memory than all other levels, and only a close look needs it. */
  askForWhole(levels: MeshLevels): void {
    if (!levels.hasAskedForWhole) this.waiting.push({ mesh: levels.mesh, isWhole: true });
    levels.hasAskedForWhole = true;
  }

  /** Starts on the meshes that wait. Resolves when none is left, and never rejects. */
  build(): Promise<void> | undefined {
    if (this.wasAsked) this.round++;
    this.wasAsked = false;
    this.dropPassed();
    if (this.waiting.length > 0) this.building ??= this.buildAll();
    return this.building;
  }

  /** Stops all building. What was under way starts over if it is asked about again. */
  cancel(): void {
    this.current.abort();
    this.current = new AbortController();
    for (const { mesh } of [...this.begun, ...this.waiting]) this.known.delete(mesh);
    this.begun = [];
    this.waiting = [];
  }

  /** A section on the move leaves a trail of meshes that will never be drawn again. */
  private dropPassed(): void {
    this.waiting = this.waiting.filter(({ mesh, isWhole }) => {
      const isPassed = !isWhole && this.round - (this.known.get(mesh) as MeshLevels).askedIn > MOST_PANES;
      if (isPassed) this.known.delete(mesh);
      return !isPassed;
    });
  }

  private async buildAll(): Promise<void> {
    const { Thread } = await import('../base/threads/thread.ts');
    // Dead arrays are freed when the young generation fills, and little else goes there.
    const thread = new Thread({ isBackground: true, resourceLimits: { maxYoungGenerationSizeMb: 2 } });
    while (this.waiting.length > 0) {
      this.begun = this.waiting.splice(0);
      const levels = this.begun.map(({ mesh }) => this.known.get(mesh) as MeshLevels);
      // Without its levels, as when memory runs out, a mesh is only slower to draw.
      await buildLevels(thread, this.begun, levels, this.current.signal).catch(() => {});
      for (const each of levels) each.finish();
      this.begun = [];
    }
    this.building = undefined;
  }
}

/** Even a small job goes to a thread, because the simplifier detaches buffers: see "Hot loops" in docs/internals.md. */
async function buildLevels(
  thread: Thread,
  jobs: SimplifyJob[],
  levels: MeshLevels[],
  signal: AbortSignal,
): Promise<void> {
  const input = jobs.map(({ mesh, isWhole }) => ({
    mesh: { ...mesh, lines: new Uint32Array(0), diagonals: isWhole ? mesh.diagonals : undefined },
    isWhole,
  }));
  const fallback = async () => (await import('./simplify/simplify.ts')).simplify(jobs);
  try {
    for await (const progress of thread.stream('simplify', input, { signal, fallback })) {
      levels[progress.index].receive(progress);
    }
  } finally {
    thread.close();
  }
}
