import type { Builder } from '../../files/build/builder.ts';
import { inFrameOrder } from '../../files/frame-order.ts';
import { hasFolder, ModelList } from '../../files/watch.ts';
import { nextIndex, shownFile, type ViewerEvent, type ViewerState } from '../state.ts';
import { Loader } from './loader.ts';
import { ModelCache, type SharedBySources } from './model-cache.ts';
import { wantedIndex } from './playback.ts';
import { keepBuilding } from './rebuilds.ts';
import { Surveyor } from './surveyor.ts';

const FRAMES_AHEAD = 3;

/** The next file or, in a sequence, the next few. */
function pathsAhead(state: ViewerState): string[] {
  let sourceIndex = wantedIndex(state);
  return Array.from({ length: state.playback ? FRAMES_AHEAD : 1 }, () => {
    sourceIndex = nextIndex({ ...state, sourceIndex }, state.heading);
    return state.sources[sourceIndex].path;
  });
}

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
  private ahead: readonly string[] = [];
  private readonly surveyor?: Surveyor;
  private readonly builder?: Builder;
  private building?: AbortController;
  /** Why no model may be read: a build is under way, or has failed. */
  private heldFor?: string;
  private state?: ViewerState;

  constructor(
    paths: readonly string[],
    send: (event: ViewerEvent) => void,
    shared: SharedBySources = {},
    builder?: Builder,
    isSequence = false,
  ) {
    this.cache = new ModelCache(shared, builder?.onFile);
    this.builder = builder;
    this.allow = shared.allow;
    this.paths = hasFolder(paths) ? paths : undefined;
    this.send = send;
    this.current = new Loader(this.cache, (file, path) => send({ type: 'file', file, path }), isSequence);
    this.surveyor = isSequence ? new Surveyor(send) : undefined;
    this.reference = new Loader(this.cache, (file) => send({ type: 'reference', file }));
  }

  get failures(): ModelCache['failures'] {
    return this.cache.failures;
  }

  supply(state: ViewerState): void {
    this.state = state;
    this.rebuild(state);
    if (this.heldFor === undefined) this.load(state);
    else if (state.file.status === 'loading') queueMicrotask(() => this.reportHold());
  }

  private load(state: ViewerState): void {
    const { current, reference } = this;
    const { path } = state.sources[wantedIndex(state)];
    const referencePath = state.reference?.source.path;
    if (referencePath !== reference.path) reference.open(referencePath);
    if (path !== current.path) {
      this.ahead = pathsAhead(state).filter((each) => each !== path);
      this.cache.keepOnly([path, referencePath, ...this.ahead], current.path);
      current.open(path);
    }
    const isWatching = state.choices.watch === true;
    current.watch(isWatching);
    reference.watch(isWatching);
    this.watchFolders(isWatching);
    this.surveyor?.supply(state);
  }

  /** Call after the model has been drawn. Starts the work that could wait: textures, and the next file. */
  finish(): void {
    const { ahead } = this;
    this.current.finish();
    this.reference.finish();
    if (ahead.length > 0) setImmediate(() => this.cache.loadAhead(ahead));
    this.ahead = [];
  }

  /** The first build waits for the model that is there already, which is then the last good one. */
  private rebuild(state: ViewerState): void {
    if (!this.builder) return;
    if (!state.choices.watch) {
      this.building?.abort();
      this.building = this.heldFor = undefined;
    } else if (!this.building && shownFile(state).status !== 'loading') {
      const { builder } = this;
      this.building = new AbortController();
      const { signal } = this.building;
      queueMicrotask(() => void keepBuilding(builder, (why) => this.hold(why), signal));
    }
  }

  private hold(why?: string): void {
    this.heldFor = why;
    this.cache.failures.clear();
    for (const loader of [this.current, this.reference]) loader.open(undefined);
    if (why !== undefined) this.reportHold();
    else if (this.state) this.load(this.state);
  }

  private reportHold(): void {
    if (this.heldFor === undefined) return;
    const file = { status: 'failed', message: this.heldFor } as const;
    if (this.state?.reference) this.send({ type: 'reference', file });
    this.send({ type: 'file', file, path: this.state?.sources[wantedIndex(this.state)].path });
  }

  private watchFolders(isOn: boolean): void {
    if (!this.paths || isOn === (this.listing !== undefined)) return;
    this.listing?.abort();
    this.listing = isOn ? new AbortController() : undefined;
    if (this.listing) void this.followList(new ModelList(this.paths), this.listing.signal);
  }

  private async followList(list: ModelList, signal: AbortSignal): Promise<void> {
    for (let change = await list.changed(signal); change; change = await list.changed(signal)) {
      const models = this.surveyor ? inFrameOrder(list.models) : list.models;
      const sources = models.map((path) => ({ path, allow: this.allow }));
      this.send({ type: 'sources', sources, newest: change.saved });
    }
  }
}
