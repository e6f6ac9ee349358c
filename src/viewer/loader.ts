import { loadModel } from '../files/load.ts';
import type { Model } from '../formats/reader.ts';
import { sceneContents } from '../scene/measure.ts';
import type { Loading } from './state.ts';
import { messageOf } from './words.ts';

/** The steps in which progress is told. Each costs a frame. */
const PROGRESS_STEPS = 30;

/** A pipe can be read only once. */
const isStream = (path: string): boolean => path === '-' || path.startsWith('/dev/');

/** Loads the viewer's files, one at a time, and tells how each is doing. */
export class Loader {
  /** The message of each path whose last load failed. */
  readonly failures = new Map<string, string>();
  private readonly streams = new Map<string, Promise<Model>>();
  private current = new AbortController();
  private finishing?: () => Promise<void>;

  /** Gives up the last file, about which nothing more is told. */
  async open(path: string, tell: (file: Loading) => void): Promise<void> {
    this.current.abort();
    this.current = new AbortController();
    this.finishing = undefined;
    const { signal } = this.current;
    const fail = (error: unknown): void => {
      if (signal.aborted) return;
      this.failures.set(path, messageOf(error));
      tell({ status: 'failed', message: messageOf(error) });
    };
    try {
      const model = await this.read(path, signal, (fraction) => tell({ status: 'loading', fraction }));
      const { scene } = model;
      const contents = sceneContents(scene);
      const show = (): void => {
        if (!signal.aborted) tell({ status: 'shown', scene, contents, notes: [...model.notes] });
      };
      signal.throwIfAborted();
      this.failures.delete(path);
      this.finishing = () => model.loadTextures().then(show, fail);
      show();
    } catch (error) {
      fail(error);
    }
  }

  /** Call when the model has been drawn: textures wait for that, so that its shape shows sooner. */
  finish(): void {
    if (this.finishing) setImmediate(this.finishing);
    this.finishing = undefined;
  }

  private read(path: string, signal: AbortSignal, progress: (fraction: number) => void): Promise<Model> {
    let told = 0;
    const onProgress = (fraction: number): void => {
      if (signal.aborted || fraction < told + 1 / PROGRESS_STEPS) return;
      told = fraction;
      progress(fraction);
    };
    if (!isStream(path)) return loadModel(path, { onProgress, signal });
    const model = this.streams.get(path) ?? loadModel(path, { onProgress });
    this.streams.set(path, model);
    return model;
  }
}
