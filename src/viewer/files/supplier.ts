import { hasFolder, ModelList } from '../../files/watch.ts';
import { nextIndex, type ViewerEvent, type ViewerState } from '../state.ts';
import { Loader } from './loader.ts';
import { ModelCache, type SharedBySources } from './model-cache.ts';

/** Brings the viewer the files that its state calls for: the current one, the one it is compared with, and the next. */
export class Supplier {
  private readonly cache: ModelCache;
  private readonly current: Loader;
  private readonly reference: Loader;
  private readonly send: (event: ViewerEvent) => void;
  /** As they were given, if there is a folder among them. */
  private readonly paths?: readonly string[];
  private readonly allow?: readonly string[];
  private listing?: AbortController;
  private ahead?: string;

  constructor(paths: readonly string[], send: (event: ViewerEvent) => void, shared: SharedBySources = {}) {
    this.cache = new ModelCache(shared);
    this.allow = shared.allow;
    this.paths = hasFolder(paths) ? paths : undefined;
    this.send = send;
    this.current = new Loader(this.cache, (file) => send({ type: 'file', file }));
    this.reference = new Loader(this.cache, (file) => send({ type: 'reference', file }));
  }

  get failures(): ReadonlyMap<string, string> {
    return this.cache.failures;
  }

  supply(state: ViewerState): void {
    const { current, reference } = this;
    const { path } = state.sources[state.sourceIndex];
    const referencePath = state.reference?.source.path;
    if (referencePath !== reference.path) reference.open(referencePath);
    if (path !== current.path) {
      this.ahead = state.sources[nextIndex(state, state.heading)].path;
      this.cache.keepOnly([path, referencePath, this.ahead], current.path);
      current.open(path);
    }
    const isWatching = state.choices.watch === true;
    current.watch(isWatching);
    reference.watch(isWatching);
    this.watchFolders(isWatching);
  }

  /** Call after the model has been drawn. Starts the work that could wait: textures, and the next file. */
  finish(): void {
    const { ahead } = this;
    this.current.finish();
    this.reference.finish();
    if (ahead !== undefined && ahead !== this.current.path) setImmediate(() => this.cache.loadAhead(ahead));
    this.ahead = undefined;
  }

  private watchFolders(isOn: boolean): void {
    if (!this.paths || isOn === (this.listing !== undefined)) return;
    this.listing?.abort();
    this.listing = isOn ? new AbortController() : undefined;
    if (this.listing) void this.followList(new ModelList(this.paths), this.listing.signal);
  }

  private async followList(list: ModelList, signal: AbortSignal): Promise<void> {
    for (let change = await list.changed(signal); change; change = await list.changed(signal)) {
      const sources = list.models.map((path) => ({ path, allow: this.allow }));
      this.send({ type: 'sources', sources, newest: change.saved });
    }
  }
}
