import { readModel } from '../../src/formats/read-model.ts';
import { forEachInstance } from '../../src/scene/instances.ts';
import { DEFAULT_POSE } from '../../src/scene/keyframes.ts';

const COMPONENT_TYPES = {
  Int8Array: 5120,
  Uint8Array: 5121,
  Int16Array: 5122,
  Uint16Array: 5123,
  Uint32Array: 5125,
  Float32Array: 5126,
};

/** Builds a glTF file by hand, so that it can also be wrong. */
export class GltfBuilder {
  json = { asset: { version: '2.0' }, bufferViews: [], accessors: [], meshes: [], nodes: [] };
  binary = Buffer.alloc(0);

  view(array, fields = {}) {
    const bytes = Buffer.from(array.buffer, array.byteOffset, array.byteLength);
    this.json.bufferViews.push({ buffer: 0, byteOffset: this.binary.length, byteLength: bytes.length, ...fields });
    this.binary = Buffer.concat([this.binary, bytes, Buffer.alloc(-bytes.length & 3)]);
    return this.json.bufferViews.length - 1;
  }

  /** Plain lists are floats. */
  accessor(type, values, fields = {}) {
    const array = Array.isArray(values) ? Float32Array.from(values) : values;
    const count = array.length / { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 }[type];
    const componentType = COMPONENT_TYPES[array.constructor.name];
    return this.json.accessors.push({ type, count, componentType, bufferView: this.view(array), ...fields }) - 1;
  }

  /** Adds a mesh of one primitive, by default a right triangle, and a node that shows it. */
  show({ positions = [0, 0, 0, 1, 0, 0, 0, 1, 0], attributes = {}, ...primitive } = {}, node = {}) {
    const POSITION = attributes.POSITION ?? this.accessor('VEC3', positions);
    const mesh = this.json.meshes.push({ primitives: [{ attributes: { ...attributes, POSITION }, ...primitive }] }) - 1;
    this.json.nodes.push({ mesh, ...node });
    return this;
  }

  animate(node, path, times, type, values, interpolation) {
    const samplers = [{ input: this.accessor('SCALAR', times), output: this.accessor(type, values), interpolation }];
    this.json.animations ??= [];
    this.json.animations.push({ name: path, samplers, channels: [{ sampler: 0, target: { node, path } }] });
    return this;
  }

  with(fields) {
    Object.assign(this.json, fields);
    return this;
  }

  gltf(uri = `data:application/octet-stream;base64,${this.binary.toString('base64')}`) {
    return Buffer.from(JSON.stringify({ buffers: [{ uri, byteLength: this.binary.length }], ...this.json }));
  }

  glb() {
    const text = Buffer.from(JSON.stringify({ buffers: [{ byteLength: this.binary.length }], ...this.json }));
    const padded = Buffer.concat([text, Buffer.alloc(-text.length & 3, ' ')]);
    const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
    const body = Buffer.concat([
      words(padded.length, 0x4e4f534a),
      padded,
      words(this.binary.length, 0x4e4942),
      this.binary,
    ]);
    return Buffer.concat([words(0x46546c67, 2, 12 + body.length), body]);
  }
}

export const openBytes = (bytes, sideFiles = {}, extension = '') =>
  readModel(bytes, extension, {
    readSideFile: async (name) => new Map(Object.entries(sideFiles)).get(name),
    progress: async () => {},
  });

export function instancesOf({ scene }, moment = DEFAULT_POSE) {
  const found = [];
  forEachInstance(scene, moment, (mesh, matrix, { materials }) =>
    found.push({ mesh, matrix: matrix.slice(), materials }),
  );
  return found;
}

/** Every vertex of every instance in the scene's space, to five decimals. */
export const placedPoints = (model, moment) =>
  instancesOf(model, moment).flatMap(({ mesh: { positions: p }, matrix: m }) =>
    Array.from({ length: p.length / 3 }, (_, i) =>
      [0, 4, 8].map(
        (row) =>
          Math.round(1e5 * (m[row] * p[3 * i] + m[row + 1] * p[3 * i + 1] + m[row + 2] * p[3 * i + 2] + m[row + 3])) /
            1e5 +
          0,
      ),
    ),
  );
