// Composition: which layers have opinions about a prim, and in what order of strength. See "LIVRPS" in USD's glossary.

import { posix } from 'node:path';
import { getOrCreate } from '../../../base/cached.ts';
import { InputError } from '../../../base/errors.ts';
import { MAX_DEPTH } from '../../limits.ts';
import type { Tally } from '../../tally.ts';
import type { Assets, Layer } from './assets.ts';
import { assetPath, type ListEdit, MISSING_LAYER, type PrimSpec, type UsdArc } from './layer.ts';

/** The strongest first. */
const ARC_KINDS = ['inheritPaths', 'variant', 'references', 'payload', 'specializes'] as const;
type ArcKind = (typeof ARC_KINDS)[number];

export interface Opinion {
  readonly spec: PrimSpec;
  readonly layer: Layer;
  /** From a path and a time code of the layer to those of the stage. */
  stagePath(path: string): string;
  stageTime(time: number): number;
}

/** A path in a layer and its sublayers, with the arcs that lead on from there. */
export interface LayerSite {
  readonly kind?: ArcKind;
  readonly stack: Layer;
  readonly path: string;
  readonly opinions: readonly Opinion[];
  readonly arcs: LayerSite[];
  /** Whether an ancestor's arc leads here, and not one of the prim's own. */
  readonly isAncestral?: boolean;
}

export const isWithin = (path: string, ancestor: string): boolean =>
  path.startsWith(ancestor) && /^[./]?$/.test(path.charAt(ancestor.length));

export const timeCodesPerSecond = ({ root: { fields } }: Layer): number =>
  Number(fields.timeCodesPerSecond) || Number(fields.framesPerSecond) || 24;

/** Applies list edits from the weakest opinion up. Each item comes with the opinion that brought it. */
export function editedList(
  opinions: readonly Opinion[],
  editOf: (spec: PrimSpec) => unknown,
): { arc: UsdArc; from: Opinion }[] {
  let list: { arc: UsdArc; from: Opinion; key: string }[] = [];
  for (const from of opinions.toReversed()) {
    const edit = editOf(from.spec) as ListEdit | undefined;
    if (!edit) continue;
    const itemsOf = (arcs: UsdArc[] = []): typeof list =>
      arcs.map((arc) => ({ arc, from, key: `${arc.asset ? assetPath(from.layer.name, arc.asset) : ''} ${arc.path}` }));
    const [before, after] = [
      itemsOf(edit.explicit ?? edit.prepend),
      itemsOf([edit.add ?? [], edit.append ?? []].flat()),
    ];
    const gone = new Set([...itemsOf(edit.delete), ...before, ...after].map(({ key }) => key));
    list = [...before, ...(edit.explicit ? [] : list.filter(({ key }) => !gone.has(key))), ...after];
  }
  return list;
}

/** The strongest first. What a prim specializes is weaker than all else, however deep the arc is. */
export function opinionsOf(site: LayerSite): Opinion[] {
  const all: Opinion[] = [];
  const weakest = [site];
  function add({ opinions, arcs }: LayerSite): void {
    all.push(...opinions);
    for (const arc of arcs) arc.kind === 'specializes' ? weakest.push(arc) : add(arc);
  }
  for (const each of weakest) add(each);
  return all;
}

/** Only what the prim's own arcs bring in, in whichever layers they are written. */
export const throughOwnArcs = (site: LayerSite): LayerSite => ({
  ...site,
  opinions: [],
  arcs: site.arcs.map((arc) => (arc.isAncestral ? throughOwnArcs(arc) : arc)),
});

const byStrength = (a: LayerSite, b: LayerSite): number =>
  ARC_KINDS.indexOf(a.kind as ArcKind) - ARC_KINDS.indexOf(b.kind as ArcKind) ||
  Number(a.isAncestral ?? false) - Number(b.isAncestral ?? false);

/** A site whose variant sets are still to be chosen from, and the sites that led to it. */
type Choice = readonly [site: LayerSite, set: string, chain: readonly LayerSite[]];

export class Composer {
  readonly root: LayerSite;
  /** How often a path has led out of what an arc brings in. Its meaning then depends on where the arc is. */
  escapeCount = 0;
  private readonly assets: Assets;
  private readonly tally: Tally;
  private readonly noted = new Map<string, void>();
  private choices: Choice[] = [];

  constructor(assets: Assets, tally: Tally) {
    this.assets = assets;
    this.tally = tally;
    const layer = assets.layer('') as Layer;
    this.root = this.top(layer, { spec: layer.root, layer, stagePath: (path) => path, stageTime: (time) => time });
  }

  /** The site of a prim's child, with all its arcs. */
  child(parent: LayerSite, name: string): LayerSite {
    const site = this.descend(parent, name, []);
    // Any opinion may select a variant, so that waits until the other arcs are in.
    for (const choice of this.choices) this.choose(choice, site);
    this.choices = [];
    return site;
  }

  private open(from: Opinion, asset: string): Layer | undefined {
    const name = assetPath(from.layer.name, asset);
    // A name without ./ is also looked for beside the model.
    const layer = this.assets.layer(name) ?? (asset.startsWith('.') ? undefined : this.assets.layer(asset));
    const note = name.endsWith('.mtlx') ? 'left out the materials of {MaterialX file}' : MISSING_LAYER + name;
    if (!layer) getOrCreate(this.noted, name, () => this.tally.add(note));
    return layer;
  }

  /** What a layer's root says, seen through an arc. */
  private through(from: Opinion, { offset = 0, scale = 1 }: UsdArc, layer: Layer, stagePath = from.stagePath): Opinion {
    const rate = (scale * timeCodesPerSecond(from.layer)) / timeCodesPerSecond(layer);
    return { spec: layer.root, layer, stagePath, stageTime: (time) => from.stageTime(offset + rate * time) };
  }

  private top(stack: Layer, first: Opinion): LayerSite {
    const opinions = new Map<Layer, Opinion>();
    const add = (opinion: Opinion): void => {
      opinions.set(opinion.layer, opinion);
      for (const arc of (opinion.spec.fields.subLayers ?? []) as UsdArc[]) {
        const layer = this.open(opinion, arc.asset ?? '');
        if (layer && !opinions.has(layer)) add(this.through(opinion, arc, layer));
      }
    };
    add(first);
    return { stack, path: '', opinions: [...opinions.values()], arcs: [] };
  }

  private descend(parent: LayerSite, name: string, chain: readonly LayerSite[]): LayerSite {
    const opinions = parent.opinions.flatMap((opinion) => {
      const spec = opinion.spec.children.get(name);
      return spec ? { ...opinion, spec } : [];
    });
    const site: LayerSite = { ...parent, path: `${parent.path}/${name}`, opinions, arcs: [], isAncestral: true };
    for (const arc of parent.arcs) {
      const below = this.descend(arc, name, [...chain, site]);
      if (below.opinions.length + below.arcs.length > 0) site.arcs.push(below);
    }
    return this.withArcs(site, chain);
  }

  private withArcs(site: LayerSite, above: readonly LayerSite[]): LayerSite {
    const chain = [...above, site];
    if (chain.length > MAX_DEPTH) throw new InputError('too large: references nested over 1,000 deep');
    for (const kind of ARC_KINDS) {
      for (const { arc, from } of editedList(site.opinions, ({ fields }) => fields[kind])) {
        const target = this.follow(kind, arc, from, chain);
        if (target) site.arcs.push(target);
        if (kind === 'inheritPaths') this.implyClass(arc, from, chain);
      }
    }
    for (const { arc } of editedList(site.opinions, ({ fields }) => fields.variantSetNames)) {
      this.choices.push([site, arc.path ?? '', above]);
    }
    site.arcs.sort(byStrength);
    return site;
  }

  /** A class that a referenced file inherits is inherited in the file that references it too. */
  private implyClass({ path = '' }: UsdArc, from: Opinion, chain: readonly LayerSite[]): void {
    const [outermost] = chain;
    if (chain[chain.length - 1].stack === outermost.stack || outermost.stack !== this.root.stack) return;
    const implied = this.follow(
      'inheritPaths',
      { path: from.stagePath(path) },
      this.root.opinions[0],
      [outermost],
      true,
    );
    if (implied) outermost.arcs.push(implied);
    outermost.arcs.sort(byStrength);
  }

  private follow(
    kind: ArcKind,
    arc: UsdArc,
    from: Opinion,
    chain: readonly LayerSite[],
    isImplied = false,
  ): LayerSite | undefined {
    const source = chain[chain.length - 1];
    const stack = arc.asset ? this.open(from, arc.asset) : source.stack;
    if (!stack) return undefined;
    const defaultPrim = stack.root.fields.defaultPrim ?? [...stack.root.children.keys()][0];
    const path = posix.resolve(source.path, arc.path || `/${defaultPrim}`);
    if (chain.some((site) => site.stack === stack && (isWithin(site.path, path) || isWithin(path, site.path)))) {
      if (isImplied) return undefined;
      throw new InputError(`a cycle of references: ${chain[0].path} contains itself`);
    }
    const stagePath = (inner: string): string => {
      if (isWithin(inner, path)) return from.stagePath(source.path + inner.slice(path.length));
      this.escapeCount++;
      return from.stagePath(inner);
    };
    let site = this.top(stack, this.through(from, arc, stack, stagePath));
    const names = path.split('/').slice(1);
    for (const [i, name] of names.entries()) {
      // The variants of the target's ancestors are chosen in its own file.
      const outer = this.choices;
      if (i < names.length - 1) this.choices = [];
      site = this.descend(site, name, chain);
      if (this.choices !== outer) for (const choice of this.choices) this.choose(choice, site);
      this.choices = outer;
    }
    if (opinionsOf(site).length > 0) return Object.assign(site, { kind, isAncestral: false });
    if (kind === 'references' || kind === 'payload') this.tally.add('left out {reference} to a prim that is not there');
    return undefined;
  }

  private choose([site, set, chain]: Choice, whole: LayerSite): void {
    const selections = opinionsOf(whole).map(({ spec }) => spec.fields.variantSelection as Record<string, string>);
    const selected = selections.find((selection) => selection?.[set] !== undefined)?.[set];
    if (selected === undefined) this.tally.add('left out {variant set} with no selection');
    const opinions = site.opinions.flatMap((opinion) => {
      const spec = opinion.spec.variantSets.get(set)?.get(selected ?? '');
      return spec ? { ...opinion, spec } : [];
    });
    if (opinions.length === 0) return;
    site.arcs.push(
      this.withArcs({ ...site, kind: 'variant', opinions, arcs: [], isAncestral: false }, [...chain, site]),
    );
    site.arcs.sort(byStrength);
  }
}
