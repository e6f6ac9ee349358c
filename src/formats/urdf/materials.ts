import { cached, getOrCreate } from '../../base/cached.ts';
import { counted } from '../../base/words.ts';
import { fromSrgb, WHITE } from '../../image/color.ts';
import { clamp } from '../../math/scalar.ts';
import { createMaterial, DEFAULT_MATERIAL, type Material } from '../../scene/material.ts';
import type { ReadContext } from '../reader.ts';
import { TextureCollector } from '../textures.ts';
import type { UrdfElement } from './elements.ts';
import { someNames } from './kinematics.ts';
import { namesFor } from './mesh-files.ts';

const isDefinition = (material: UrdfElement): boolean =>
  Boolean(material.first('color')?.text('rgba') || material.first('texture')?.text('filename'));

export class RobotMaterials {
  readonly textures = new TextureCollector();
  /** For a mesh that has no texture coordinates. */
  readonly withoutTexture = new Map<Material, Material>();
  private readonly context: ReadContext;
  private readonly definitions = new Map<string, UrdfElement>();
  private readonly undefinedNames = new Set<string>();
  private readonly read = cached((definition: UrdfElement) => this.materialOf(definition));

  /** A material that is defined within one visual may be used by name in any other. */
  constructor(robot: UrdfElement, context: ReadContext) {
    this.context = context;
    const inline = robot.all('link').flatMap((link) => link.all('visual').flatMap((visual) => visual.all('material')));
    for (const material of [...robot.all('material'), ...inline].filter(isDefinition)) {
      getOrCreate(this.definitions, material.text('name'), () => material);
      const picture = material.first('texture')?.text('filename');
      for (const name of picture ? namesFor(picture) : []) context.mention?.(name);
    }
  }

  of(visual: UrdfElement): Material | undefined {
    const own = visual.first('material');
    if (own && isDefinition(own)) return this.read(own);
    const name = own?.text('name');
    if (!name) return undefined;
    const definition = this.definitions.get(name);
    if (!definition) this.undefinedNames.add(name);
    return definition && this.read(definition);
  }

  notes(): string[] {
    const names = [...this.undefinedNames];
    return names.length > 0 ? [`${counted(names.length, 'material')} not defined: ${someNames(names)}`] : [];
  }

  private materialOf(definition: UrdfElement): Material {
    const rgba = definition.first('color')?.numbers('rgba', 4, 3);
    // Some people write bytes.
    const full = rgba?.some((channel, i) => i < 3 && channel >= 2) ? 255 : 1;
    const [red, green, blue] = (rgba ?? []).map((channel) => clamp(channel / full, 0, 1));
    const opacity = clamp(rgba?.[3] ?? 1, 0, 1);
    const bodyColor = rgba ? fromSrgb(red, green, blue) : DEFAULT_MATERIAL.bodyColor;
    const name = definition.text('name');
    const plain = createMaterial({ name, bodyColor, opacity, alphaMode: opacity < 1 ? 'blend' : 'opaque' });
    const filename = definition.first('texture')?.text('filename');
    if (!filename) return plain;
    // As in RViz, a texture takes the place of the color.
    const texture = this.textures.add(filename, () => this.readPicture(filename), 'color', bodyColor);
    const bodyMap = { texture, wrapU: 'repeat', wrapV: 'repeat', uvTransform: [1, 0, 0, 0, -1, 1] } as const;
    const textured = { ...plain, bodyColor: WHITE, bodyMap };
    this.withoutTexture.set(textured, plain);
    return textured;
  }

  private async readPicture(filename: string): Promise<Uint8Array | undefined> {
    for (const name of namesFor(filename)) {
      const bytes = await this.context.readSideFile(name, 'image');
      if (bytes) return bytes;
    }
    return undefined;
  }
}
