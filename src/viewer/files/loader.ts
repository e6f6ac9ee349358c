import { sceneContents } from '../../analysis/measure.ts';
import { messageOf } from '../../base/errors.ts';
import type { Loading } from '../state.ts';
import type { CachedLoad, ModelCache } from './model-cache.ts';

/** How often a load reports its progress. Each report costs a frame. */
const PROGRESS_STEPS = 30;

/** Follows one of the viewer's files at a time, and reports its status. */
export class Loader {
  path?: string;
  private readonly cache: ModelCache;
  private readonly report: (file: Loading, path: string) => void;
  private readonly waitsForTextures: boolean;
  private load?: CachedLoad;
  private watching?: AbortController;
  private loadTextures?: () => Promise<void>;

  /** The frames of a sequence wait for their textures, or they would flicker. */
  constructor(cache: ModelCache, report: Loader['report'], waitsForTextures = false) {
    this.waitsForTextures = waitsForTextures;
    this.cache = cache;
    this.report = report;
  }

  /** Switches to another file. Nothing more is reported about the last one. */
  open(path: string | undefined): void {
    this.path = path;
    this.loadTextures = undefined;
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
    if (!this.watching || !load || path === undefined || this.cache.isStream(path)) return;
    const { signal } = this.watching;
    void load.files.changed(signal).then(() => {
      if (signal.aborted) return;
      this.open(path);
      this.watch(true);
    });
  }

  /** Call when the model has been drawn: textures wait for that, so that its shape shows sooner. */
  finish(): void {
    if (this.loadTextures) setImmediate(this.loadTextures);
    this.loadTextures = undefined;
  }

  private async follow(path: string, load: CachedLoad): Promise<void> {
    const { failures } = this.cache;
    const report = (file: Loading): void => {
      if (load !== this.load) return;
      if (file.status === 'failed') failures.set(path, { message: file.message, files: load.files });
      if (file.status === 'shown') failures.delete(path);
      this.report(file, path);
    };
    const fail = (error: unknown): void => report({ status: 'failed', message: messageOf(error) });
    let reported = 0;
    load.onProgress = (fraction) => {
      if (fraction < reported + 1 / PROGRESS_STEPS) return;
      reported = fraction;
      report({ status: 'loading', fraction });
    };
    try {
      const model = await load.model;
      if (this.waitsForTextures) await model.loadTextures();
      if (load !== this.load) return;
      const { scene, format, units } = model;
      const contents = sceneContents(scene);
      const show = (): void => report({ status: 'shown', scene, format, units, contents, notes: [...model.notes] });
      if (!this.waitsForTextures) this.loadTextures = () => model.loadTextures().then(show, fail);
      show();
    } catch (error) {
      fail(error);
    }
  }
}
