// A prim that draws something, as a three.js mesh with its materials.

import { BufferGeometry, Loader, Mesh, MeshStandardMaterial } from 'three';
import { getOrCreate } from '../../../base/cached.ts';
import { DEFAULT_MATERIAL } from '../../../scene/material.ts';
import type { Tally } from '../../tally.ts';
import { type LoadedShape, ownShapes } from '../shapes.ts';
import type { Assets } from './assets.ts';
import { curvesShape, intrinsicGeometry, meshShape, type Primvars, pointsShape, SHAPE_ATTRIBUTES } from './geometry.ts';
import type { Prim } from './prim.ts';
import { boundMaterial, type Shading, shadingOf } from './shading.ts';
import { withDeformation } from './skeletons.ts';

const DISPLAY = { colors: 'primvars:displayColor', alphas: 'primvars:displayOpacity' };
const WITH_POINTS = ['Mesh', 'Points', 'BasisCurves', 'NurbsCurves', 'HermiteCurves'];
const UNDRAWN = /^(NurbsPatch|Volume|TetMesh|Capsule_1|ParticleField.*)$/;

/** A primvar's one value for the whole prim, which may come from an ancestor. */
function constantOf(prim: Prim, name: string | undefined, width: number): number[] | undefined {
  const owner = name && prim.closest((each) => each.numbers(name).length);
  const values = owner ? owner.numbers(name) : [];
  return values.length === width ? Array.from(values) : undefined;
}

/** The one that the material names, or else the likeliest. */
function uvsOf(prim: Prim, wanted = ''): string | undefined {
  const typed = prim.propertyNames.filter((name) =>
    /^(texCoord2.|float2)\[/.test(String(prim.metadata(name, 'typeName'))),
  );
  return [wanted, 'primvars:st', ...typed].find((name) => prim.numbers(name).length > 0);
}

export class Surfaces {
  private readonly shadings = new Map<Prim, Shading | undefined>();
  private readonly tinted = new Map<string, MeshStandardMaterial>();
  private readonly geometries = new Map<string, BufferGeometry>();
  private readonly shapes = new Map<string, BufferGeometry | undefined>();
  private readonly numbers = new Map<unknown, number>();
  private readonly plain: Shading = {
    material: new MeshStandardMaterial({ name: Loader.DEFAULT_MATERIAL_NAME }),
    ...DISPLAY,
  };
  private readonly assets: Assets;
  private readonly tally: Tally;

  constructor(assets: Assets, tally: Tally) {
    this.assets = assets;
    this.tally = tally;
  }

  /** A key that tells values apart by identity. */
  keyOf(values: readonly unknown[]): string {
    return values.map((value) => getOrCreate(this.numbers, value, () => this.numbers.size)).join();
  }

  /** What a prim hands down to those below it. */
  inheritedBy(prim: Prim): unknown[] {
    const primvars = new Set<unknown>();
    prim.closest((each) => {
      for (const name of each.propertyNames) {
        if (name.startsWith('primvars:')) primvars.add(`${name} ${each.value(name)}`);
        if (name.startsWith('material:binding:collection')) primvars.add(prim);
      }
    });
    return [boundMaterial(prim), ...primvars];
  }

  private shading(prim: Prim): Shading {
    const bound = boundMaterial(prim);
    return (bound && getOrCreate(this.shadings, bound, () => shadingOf(bound, this.assets, this.tally))) ?? this.plain;
  }

  private material(prim: Prim, shading: Shading): MeshStandardMaterial {
    const [color, alpha] = [constantOf(prim, shading.colors, 3), constantOf(prim, shading.alphas, 1)];
    if (!color && !(alpha && alpha[0] < 1)) return shading.material;
    return getOrCreate(this.tinted, `${shading.material.uuid} ${color} ${alpha}`, () => {
      const material = shading.material.clone();
      if (shading === this.plain)
        Object.assign(material, { name: '', roughness: 0.5 }).color.fromArray(DEFAULT_MATERIAL.bodyColor);
      if (color) material.color.fromArray(color);
      return Object.assign(material, alpha && { opacity: alpha[0], transparent: alpha[0] < 1 });
    });
  }

  private shape(prim: Prim, subsets: readonly Prim[], primvars: Primvars): LoadedShape {
    if ((prim.samples('points')?.times.length ?? 0) > 1) this.tally.add('left out the moving points of {shape}');
    if (prim.type === 'Mesh') return withDeformation(prim, meshShape(prim, subsets, primvars, this.tally));
    return prim.type === 'Points' ? pointsShape(prim, primvars) : curvesShape(prim, primvars, this.tally);
  }

  /** Undefined if the prim draws nothing itself. */
  meshOf(prim: Prim): Mesh | undefined {
    if (UNDRAWN.test(prim.type)) this.tally.add(`left out {${prim.type.replace(/\W/g, '')} prim}`);
    if (!WITH_POINTS.includes(prim.type)) {
      const key = String([prim.type, ...SHAPE_ATTRIBUTES.map((name) => prim.value(name))]);
      const geometry = getOrCreate(this.shapes, key, () => intrinsicGeometry(prim));
      return geometry && new Mesh(geometry, this.material(prim, this.shading(prim)));
    }
    const subsets = prim.children.filter(
      (child) =>
        child.type === 'GeomSubset' &&
        (child.value('elementType') ?? 'face') === 'face' &&
        boundMaterial(child) !== boundMaterial(prim),
    );
    const shadings = [prim, ...subsets].map((each) => this.shading(each));
    // Subsets usually cover the whole mesh, and then its display color does not show.
    const covered = subsets.reduce((sum, subset) => sum + subset.numbers('indices').length, 0);
    const shown = covered > 0 && covered >= prim.numbers('faceVertexCounts').length ? shadings.slice(1) : shadings;
    const varying = (key: 'colors' | 'alphas', width: number): string | undefined =>
      shown.map((shading) => shading[key]).find((name) => name && prim.numbers(name).length > width);
    const primvars = {
      uvs: uvsOf(prim, shown.find(({ uvs }) => uvs)?.uvs),
      colors: varying('colors', 3),
      alphas: varying('alphas', 1),
    };
    // References to one mesh have the very same lists.
    const lists = [prim, ...subsets].flatMap((each) =>
      each.propertyNames
        .filter((name) => !/^(xformOp|material:)/.test(name))
        .flatMap((name) => [name, each.value(name), each.metadata(name, 'interpolation'), ...each.targets(name)]),
    );
    const geometry = getOrCreate(this.geometries, this.keyOf([prim.type, ...Object.values(primvars), ...lists]), () => {
      const made = new BufferGeometry();
      ownShapes.set(made, this.shape(prim, subsets, primvars));
      return made;
    });
    return new Mesh(
      geometry,
      shadings.map((shading) => this.material(prim, shading)),
    );
  }
}
