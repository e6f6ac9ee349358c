// A slow, obvious renderer: one ray through each pixel, against every triangle. The tests hold the fast renderer to it.
// The two share no arithmetic: this one is given only the lens, which says how the plane z = 0 lies on the canvas.
// It draws the `front` view with y up, without effects. docs/architecture.md quotes it, stage by stage.

const plus = (a, b) => a.map((value, k) => value + b[k]);
const minus = (a, b) => a.map((value, k) => value - b[k]);
const times = (v, factor) => v.map((value) => value * factor);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const unit = (v) => times(v, 1 / Math.hypot(...v));
const blend = (vectors, weights) => vectors.map((v, i) => times(v, weights[i])).reduce(plus);

export function referenceRenderer(scene, view, { centerX, centerY, scaleX, scaleY, nearW }) {
  const triangles = inViewSpace(trianglesOf(scene.root), view);
  const toEye = (point) => (view.ortho ? [0, 0, 1] : unit(minus([0, 0, view.eye], point)));

  /** Every surface on the line of sight through a place on the canvas, nearest first. */
  function hitsAt(x, y) {
    const origin = [(x - centerX) / scaleX, (y - centerY) / scaleY, 0];
    const direction = times(toEye(origin), -1);
    return triangles
      .map((triangle) => intersect(origin, direction, triangle))
      .filter((hit) => hit && (view.ortho || 1 - hit.point[2] / view.eye >= nearW))
      .sort((one, other) => other.point[2] - one.point[2]);
  }

  /** The light that leaves the point of a triangle that has these weights. */
  function lightAt({ triangle, isBack }, weights) {
    const at = (name) => blend(triangle[name], weights);
    const N = times(view.shading === 'flat' ? triangle.front : unit(at('normals')), isBack ? -1 : 1);
    const [point, body, surface, [s], [m]] = ['points', 'body', 'surface', 'specularity', 'roughness'].map(at);
    let color = plus(triangle.emission, times(body, view.ambient ?? 0));
    for (const light of view.lights) {
      const L = unit(light.kind === 'point' ? minus(plus(light.vector, [...view.pan, 0]), point) : light.vector);
      const shares = body.map((_, k) => reflected(view.illumination, N, L, toEye(point), body[k], surface[k], s, m));
      color = color.map((value, k) => value + light.color[k] * shares[k]);
    }
    return color;
  }

  /** Phong shading lights the point itself, flat shading the triangle's center, and Gouraud shading its corners. */
  function shade(hit) {
    if (view.shading === 'phong') return lightAt(hit, hit.weights);
    if (view.shading === 'flat') return lightAt(hit, [1 / 3, 1 / 3, 1 / 3]);
    const corners = [0, 1, 2].map((corner) => [0, 1, 2].map((k) => +(k === corner)));
    const cornerColors = corners.map((weights) => lightAt(hit, weights));
    return blend(cornerColors, hit.weights);
  }

  return {
    triangles,
    hitsAt,
    pixelAt(column, row) {
      const [hit] = hitsAt(column + 0.5, row + 0.5);
      return hit ? [...shade(hit).map(encode), 255] : [0, 0, 0, 0];
    },
    /** Whether an edge or a crossing passes within `reach` pixels of a pixel's center. */
    isOnEdge(column, row, reach) {
      const seen = (x, y) => hitsAt(column + 0.5 + x * reach, row + 0.5 + y * reach)[0]?.triangle;
      return new Set([seen(0, 0), seen(-1, -1), seen(1, -1), seen(-1, 1), seen(1, 1)]).size > 1;
    },
  };
}

// From the scene to view space.

/** Each triangle of a node, in its parent's space. `front` is the normal of its front. */
function trianglesOf({ matrix, mesh, materials, children }) {
  const own = (mesh?.parts ?? []).flatMap(({ triangles: { start, end }, material }) =>
    Array.from({ length: end - start }, (_, i) => readTriangle(mesh, start + i, materials[material])),
  );
  const rows = [0, 4, 8].map((at) => [...matrix.slice(at, at + 3)]);
  const [a, b, c] = rows;
  const inverseTranspose = [cross(b, c), cross(c, a), cross(a, b)].map((row) => times(row, 1 / dot(a, cross(b, c))));
  const movePoint = (point) => rows.map((row, k) => dot(row, point) + matrix[k * 4 + 3]);
  const moveNormal = (normal) => unit(inverseTranspose.map((row) => dot(row, normal)));
  return [...own, ...children.flatMap(trianglesOf)].map((triangle) => transformed(triangle, movePoint, moveNormal));
}

const transformed = (triangle, movePoint, moveNormal) => ({
  ...triangle,
  points: triangle.points.map(movePoint),
  normals: triangle.normals.map(moveNormal),
  front: moveNormal(triangle.front),
});

function readTriangle(mesh, triangle, material) {
  const atCorners = (attribute, size, otherwise?) =>
    [0, 1, 2].map((corner) => {
      if (!attribute) return otherwise;
      const index = (attribute.indices ?? mesh.triangles)[triangle * 3 + corner];
      return [...attribute.values.slice(index * size, (index + 1) * size)];
    });
  const points = atCorners({ values: mesh.positions }, 3).map((point) => plus(point, mesh.origin));
  const front = unit(cross(minus(points[1], points[0]), minus(points[2], points[0])));
  return {
    points,
    front,
    normals: atCorners(mesh.normals, 3, front),
    body: atCorners(mesh.bodyColors, 3, material.bodyColor),
    surface: atCorners(mesh.surfaceColors, 3, material.surfaceColor),
    specularity: atCorners(mesh.specularities, 1, [material.specularity]),
    roughness: atCorners(mesh.roughnesses, 1, [material.roughness]),
    emission: material.emission,
  };
}

/** Centers the model on its bounds, scales it to a radius of 1, then turns and pans it. */
function inViewSpace(triangles, view) {
  const points = triangles.flatMap((triangle) => triangle.points);
  const center = [0, 1, 2].map((k) => {
    const values = points.map((point) => point[k]);
    return (Math.min(...values) + Math.max(...values)) / 2;
  });
  const radius = Math.max(...points.map((point) => Math.hypot(...minus(point, center))));
  const turn = (vector) => rotate(vector, view.rotate);
  const place = (point) => plus(turn(times(minus(point, center), 1 / radius)), [...view.pan, 0]);
  return triangles.map((triangle) => transformed(triangle, place, turn));
}

/** About x, then y, then z. */
export function rotate([x, y, z], angles) {
  const [c, s] = [Math.cos, Math.sin].map((of) => angles.map((degrees) => of((degrees * Math.PI) / 180)));
  [y, z] = [c[0] * y - s[0] * z, s[0] * y + c[0] * z];
  [z, x] = [c[1] * z - s[1] * x, s[1] * z + c[1] * x];
  [x, y] = [c[2] * x - s[2] * y, s[2] * x + c[2] * y];
  return [x, y, z];
}

// What a ray hits.

/** Where a ray meets a triangle, with the barycentric weight of each corner there (Möller and Trumbore, 1997). */
function intersect(origin, direction, triangle) {
  const [a, b, c] = triangle.points;
  const [ab, ac, fromA] = [minus(b, a), minus(c, a), minus(origin, a)];
  const p = cross(direction, ac);
  const u = dot(fromA, p) / dot(ab, p);
  if (!(u >= 0 && u <= 1)) return undefined;
  const v = dot(direction, cross(fromA, ab)) / dot(ab, p);
  if (!(v >= 0 && u + v <= 1)) return undefined;
  const weights = [1 - u - v, u, v];
  return { triangle, weights, point: blend(triangle.points, weights), isBack: dot(triangle.front, direction) > 0 };
}

// Light. N is the normal, L points to the light and V to the eye, s is the specularity and m the roughness.

/** The share of one light that goes to the eye, in one color channel. */
function reflected(illumination, N, L, V, body, surface, s, m) {
  const nDotL = dot(N, L);
  if (nDotL <= 0) return 0;
  if (illumination === 'lambert') return body * nDotL;
  const diffuse = (1 - s) * body * nDotL;
  if (illumination === 'cook-torrance') return diffuse + s * Math.PI * cookTorrance(N, L, V, m, surface).Rs * nDotL;
  const R = minus(times(N, 2 * nDotL), L);
  return diffuse + s * surface * Math.max(0, dot(R, V)) ** Math.max(1, (2 / m ** 2 - 2) / 4);
}

/** Cook and Torrance, 1982: the microfacets' distribution D, their masking G, and Fresnel's F. */
export function cookTorrance(N, L, V, m, surface) {
  const H = unit(plus(L, V));
  const [c, nDotH] = [dot(V, H), dot(N, H)];
  const D = nDotH > 0 ? Math.exp(-(Math.tan(Math.acos(nDotH)) ** 2) / m ** 2) / (Math.PI * m ** 2 * nDotH ** 4) : 0;
  const G = Math.min(1, (2 * nDotH * dot(N, V)) / c, (2 * nDotH * dot(N, L)) / c);
  const root = Math.sqrt(Math.min(surface, 0.99));
  const g = Math.sqrt(((1 + root) / (1 - root)) ** 2 + c * c - 1);
  const F = 0.5 * ((g - c) / (g + c)) ** 2 * (1 + ((c * (g + c) - 1) / (c * (g - c) + 1)) ** 2);
  return { D, G, F, Rs: (F * D * G) / (4 * dot(N, L) * dot(N, V)) };
}

// Between linear light and sRGB bytes.

export function encode(linear) {
  const value = Math.min(Math.max(linear, 0), 1);
  return Math.round(255 * (value <= 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055));
}

export const decode = (byte) => (byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
