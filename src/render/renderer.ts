import type { Mesh } from '../geometry/mesh.ts';
import type { Image } from '../image/image.ts';
import { identity, multiply } from '../math/matrix.ts';
import { add, normalize } from '../math/vector.ts';
import { forEachInstance, type InstanceVisitor, momentOf } from '../scene/instances.ts';
import type { Material } from '../scene/material.ts';
import type { Scene } from '../scene/scene.ts';
import type { Light, View } from '../scene/view.ts';
import { type Canvas, createCamera, refineLens } from './camera/camera.ts';
import { DrawList } from './draws.ts';
import { Film } from './film.ts';
import type { Frame } from './frame.ts';
import { Ink } from './ink/ink.ts';
import { Marker } from './ink/marks.ts';
import { lightsOf } from './lights.ts';
import { Layers } from './raster/layers.ts';
import { TriangleRasterizer } from './raster/triangles.ts';
import { ProjectedVertices } from './raster/vertices.ts';
import { VisibilityBuffer } from './raster/visibility.ts';
import { Gatherer } from './shading/gather.ts';
import { locate } from './shading/locate.ts';
import { STYLE_TABLE } from './styles.ts';

export type { Canvas };

export interface RenderOptions {
  /** Allows a cheaper frame, for a view that is about to change again. */
  readonly isMoving?: boolean;
}

const isSeeThrough = ({ alphaMode, opacity, bodyMap }: Material): boolean =>
  alphaMode !== 'opaque' && (opacity < 1 || bodyMap !== undefined);

/** Draws scenes. It keeps its buffers from frame to frame, so use one for a whole animation. */
export class Renderer {
  private readonly vertices = new ProjectedVertices();
  private readonly visibility = new VisibilityBuffer();
  private readonly layers = new Layers();
  private readonly drawList = new DrawList();
  private readonly gatherer = new Gatherer();
  private readonly ink = new Ink(this.visibility);
  private readonly film = new Film();

  /** The image is reused by the next call. */
  render(scene: Scene, view: View, canvas: Canvas, { isMoving = false }: RenderOptions = {}): Image {
    const { vertices, visibility, layers, drawList, film, ink } = this;
    const camera = createCamera(scene, view, canvas);
    const pixels = canvas.width * canvas.height;
    const samplesPerSide = view.plain || pixels > 9e6 ? 1 : isMoving || pixels > 1e6 ? 2 : pixels > 1e5 ? 3 : 4;
    const sampleLens = refineLens(camera.lens, samplesPerSide);
    const lights = lightsOf(scene, view).map((light): Light => {
      const vector = light.kind === 'point' ? add(light.vector, [...view.pan, 0]) : normalize(light.vector);
      return { kind: light.kind, vector, color: light.color };
    });
    const frame: Frame = {
      scene,
      view,
      moment: momentOf(scene, view),
      camera,
      lights,
      samplesPerSide,
      sampleLens,
      isMoving,
    };
    const style = STYLE_TABLE[view.style];

    visibility.clear(sampleLens.width, sampleLens.height);
    film.clear(canvas.width, canvas.height);
    drawList.count = 0;
    const toView = identity();
    const each = (wanted: (mesh: Mesh) => boolean, visit: InstanceVisitor): void =>
      forEachInstance(scene, frame.moment, (mesh, matrix, node) => {
        if (!wanted(mesh)) return;
        vertices.project(
          mesh.positions,
          mesh.positions.length / 3,
          multiply(camera.toView, matrix, toView),
          sampleLens,
        );
        visit(mesh, toView, node);
      });

    const rasterizer = new TriangleRasterizer(visibility, sampleLens);
    let hasLayers = false;
    const drawFaces = (): void =>
      each(
        (mesh) => mesh.triangles.length > 0,
        (mesh, toView, { materials }) => {
          for (const part of mesh.parts) {
            const material = materials[part.material];
            const isLayer = style.faces !== 'hide' && isSeeThrough(material);
            hasLayers ||= isLayer;
            if (isLayer !== (rasterizer.layers !== undefined)) continue;
            const before = visibility.nextId;
            rasterizer.draw(mesh, part.triangles, toView, vertices, drawList.count);
            if (visibility.nextId > before) drawList.add(mesh, material, toView);
          }
        },
      );
    if (style.faces) drawFaces();
    if (hasLayers) {
      layers.clear(sampleLens.width, sampleLens.height);
      rasterizer.layers = layers;
      drawFaces();
    }
    const shader = style.faces;
    if (typeof shader === 'function') {
      film.exposed.include(visibility.drawn.inPixels(samplesPerSide));
      this.gatherer.gather(frame, visibility, rasterizer.layers, drawList.draws, (fragments) => {
        locate(fragments, sampleLens.perspective);
        shader(fragments, frame);
        film.add(fragments);
      });
    }

    let marker: Marker | undefined;
    each(
      (mesh) => style.marks !== undefined || mesh.lines.length + mesh.points.length > 0,
      (mesh, toView, { materials }) => {
        if (!marker) ink.clear();
        marker ??= new Marker(frame, style, ink, vertices);
        marker.draw(mesh, materials, toView);
      },
    );
    if (marker) ink.print(film, frame, style.isDepthCued === true);
    return film.develop(view.background);
  }
}
