import type { DescribedScene } from '../../analysis/facts.ts';
import { sceneContents } from '../../analysis/measure.ts';
import { messageOf } from '../../base/errors.ts';
import type { Loading } from '../state.ts';
import { type CachedLoad, isStream, type ModelCache } from './model-cache.ts';

/** The steps in which progress is told. Each costs a frame. */
const PROGRESS_STEPS = 30;

/** Follows one of the viewer's files at a time, and tells how it is doing. */
export class Loader {
  path?: string;
  private readonly cache: ModelCache;
  private readonly tell: (file: Loading) => void;
  private load?: CachedLoad;
  private watching?: AbortController;
  private finishing?: () => Promise<void>;

  constructor(cache: ModelCache, tell: (file: Loading) => void) {
    this.cache = cache;
    this.tell = tell;
  }

  /** Gives up the last file, about which nothing more is told. */
  open(path: string | undefined): void {
    this.path = path;
    this.finishing = undefined;
    this.watch(false);
    this.load = path === undefined ? undefined : this.cache.take(path);
    if (path !== undefined && this.load) void this.follow(path, this.load);
  }

  /** While on, the file is opened again whenever it changes, or one that it uses. */
  watch(isOn: boolean): void {
    const { path, load } = this;
    if (isOn === (this.watching !== undefined)) return;
    this.watching?.abort();
    this.watching = isOn ? new AbortController() : undefined;
    if (!this.watching || !load || path === undefined || isStream(path)) return;
    const { signal } = this.watching;
    void load.files.changed(signal).then(() => {
      if (signal.aborted) return;
      this.open(path);
      this.watch(true);
    });
  }

  /** Call when the model has been drawn: textures wait for that, so that its shape shows sooner. */
  finish(): void {
    if (this.finishing) setImmediate(this.finishing);
    this.finishing = undefined;
  }

  private async follow(path: string, load: CachedLoad): Promise<void> {
    const { failures } = this.cache;
    const tell = (file: Loading): void => {
      if (load !== this.load) return;
      if (file.status === 'failed') failures.set(path, file.message);
      if (file.status === 'shown') failures.delete(path);
      this.tell(file);
    };
    const fail = (error: unknown): void => tell({ status: 'failed', message: messageOf(error) });
    let told = 0;
    load.onProgress = (fraction) => {
      if (fraction < told + 1 / PROGRESS_STEPS) return;
      told = fraction;
      tell({ status: 'loading', fraction });
    };
    try {
      const model = await load.model;
      if (load !== this.load) return;
      const { scene, format, units }: DescribedScene = model;
      const contents = sceneContents(scene);
      const show = (): void => tell({ status: 'shown', scene, format, units, contents, notes: [...model.notes] });
      this.finishing = () => model.loadTextures().then(show, fail);
      show();
    } catch (error) {
      fail(error);
    }
  }
}
