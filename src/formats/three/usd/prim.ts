// A prim of the composed stage. Each question is answered by the strongest opinion that has an answer.

import { posix } from 'node:path';
import { getOrCreate } from '../../../base/cached.ts';
import {
  type Composer,
  editedList,
  type LayerSite,
  type Opinion,
  opinionsOf,
  throughOwnArcs,
  timeCodesPerSecond,
} from './compose.ts';
import { assetPath, type PropertySpec } from './layer.ts';

export interface Samples {
  /** Seconds from the start of the stage's animation. */
  readonly times: number[];
  readonly values: readonly unknown[];
}

export class Prim {
  readonly site: LayerSite;
  readonly parent?: Prim;
  readonly type: string;
  readonly opinions: readonly Opinion[];
  readonly composer: Composer;
  private readonly known = new Map<string, Prim>();

  constructor(composer: Composer, site = composer.root, parent?: Prim) {
    this.composer = composer;
    this.site = site;
    this.parent = parent;
    this.opinions = opinionsOf(site);
    this.type = String(this.opinions.find(({ spec }) => spec.fields.typeName)?.spec.fields.typeName ?? '');
  }

  get path(): string {
    return this.site.path;
  }

  get name(): string {
    return posix.basename(this.path);
  }

  field(key: string): unknown {
    return this.opinions.find(({ spec }) => spec.fields[key] !== undefined)?.spec.fields[key];
  }

  /** An instance has only the children that its arcs bring in, and ignores what else is said of them. */
  get isInstance(): boolean {
    return Boolean(this.field('instanceable')) && opinionsOf(throughOwnArcs(this.site)).length > 0;
  }

  /** The opinions that give it children, if it has them all from its arcs. Another prim may have the same. */
  get prototype(): Opinion[] | undefined {
    const withChildren = (opinions: readonly Opinion[]): Opinion[] =>
      opinions.filter(({ spec }) => spec.children.size > 0);
    const shared = withChildren(opinionsOf(throughOwnArcs(this.site)));
    return shared.length > 0 && (this.isInstance || shared.length === withChildren(this.opinions).length)
      ? shared
      : undefined;
  }

  child(name: string): Prim {
    const { composer } = this;
    return getOrCreate(
      this.known,
      name,
      () => new Prim(composer, composer.child(this.isInstance ? throughOwnArcs(this.site) : this.site, name), this),
    );
  }

  /** Those that are defined and active. A class or a mere override is not drawn. */
  get children(): Prim[] {
    const names = new Set(this.opinions.toReversed().flatMap(({ spec }) => [...spec.children.keys()]));
    return [...names]
      .map((name) => this.child(name))
      .filter((child) => child.specifier === 'def' && (child.field('active') ?? true));
  }

  /** What a prim takes from a class by its own arcs does not make it one. */
  private get specifier(): unknown {
    const taken = new Set(opinionsOf(throughOwnArcs(this.site)));
    const strongest = this.opinions.find(
      (opinion) =>
        opinion.spec.fields.specifier === 'def' || (opinion.spec.fields.specifier === 'class' && !taken.has(opinion)),
    );
    return strongest?.spec.fields.specifier;
  }

  /** The prim at a path of the stage, or the one that has the property at that path. */
  at(path: string): Prim | undefined {
    if (this.parent) return this.parent.at(path);
    const names = path.split('.')[0].split('/').slice(1);
    const found = names.reduce<Prim>((prim, name) => prim.child(name), this);
    return found.opinions.length > 0 ? found : undefined;
  }

  /** The nearest of this prim and its ancestors that passes a test. */
  closest(test: (prim: Prim) => unknown): Prim | undefined {
    return test(this) ? this : this.parent?.closest(test);
  }

  get propertyNames(): string[] {
    return [...new Set(this.opinions.flatMap(({ spec }) => [...spec.properties.keys()]))];
  }

  metadata(name: string, key: string): unknown {
    for (const { spec } of this.opinions) {
      const value = spec.properties.get(name)?.[key];
      if (value !== undefined) return value;
    }
    return undefined;
  }

  private strongest(name: string): [PropertySpec, Opinion] | [] {
    for (const opinion of this.opinions) {
      const property = opinion.spec.properties.get(name);
      if (property && (property.default !== undefined || property.timeSamples?.times.length))
        return [property, opinion];
    }
    return [];
  }

  /** Undefined unless the attribute has time samples. */
  samples(name: string): Samples | undefined {
    const [property, opinion] = this.strongest(name);
    if (!property?.timeSamples?.times.length || !opinion) return undefined;
    const { stack } = this.composer.root;
    const start = Number(stack.root.fields.startTimeCode) || 0;
    const seconds = (time: number): number => (opinion.stageTime(time) - start) / timeCodesPerSecond(stack);
    return { times: Array.from(property.timeSamples.times, seconds), values: property.timeSamples.values };
  }

  /** As the animation starts. */
  value(name: string): unknown {
    const samples = this.samples(name);
    if (!samples) return this.strongest(name)[0]?.default ?? undefined;
    return (
      samples.values[
        Math.max(
          0,
          samples.times.findLastIndex((time) => time <= 0),
        )
      ] ?? undefined
    );
  }

  /** Empty if the attribute is absent. */
  numbers(name: string): ArrayLike<number> {
    return asNumbers(this.value(name));
  }

  words(name: string): string[] {
    const value = this.value(name);
    return Array.isArray(value) ? value.map(String) : [];
  }

  /** The name of a file, from the model's folder. */
  asset(name: string): string | undefined {
    const value = this.value(name);
    return value ? assetPath(this.strongest(name)[1]?.layer.name ?? '', String(value)) : undefined;
  }

  /** The paths that a relationship points at, or that an attribute is connected to. */
  targets(name: string): string[] {
    return editedList(this.opinions, ({ properties }) => properties.get(name)?.targets)
      .filter(({ arc }) => arc.path)
      .map(({ arc: { path = '' }, from }) =>
        path[0] === '/' ? from.stagePath(path) : posix.join(this.path, path).replace('/.', '.'),
      );
  }

  /** The prim that a relationship points at, here or on the nearest ancestor that has it. */
  inheritedTarget(name: string): Prim | undefined {
    const path = this.closest((prim) => prim.targets(name).length)?.targets(name)[0];
    return path === undefined ? undefined : this.at(path);
  }
}

export function asNumbers(value: unknown): ArrayLike<number> {
  if (typeof value === 'number') return [value];
  return Array.isArray(value) || ArrayBuffer.isView(value) ? (value as ArrayLike<number>) : [];
}
