// Writers of Gaussian splats. A splat has a position, scales, a unit rotation with w first, a color, an opacity and
// 9, 24, 45 or 72 harmonics, those of red first.
const C0 = 0.5 / Math.sqrt(Math.PI);
const floats = (values) => Buffer.from(Float32Array.from(values).buffer);
const bytes = (values) => Buffer.from(Uint8ClampedArray.from(values));
const words = (values) => Buffer.from(Uint32Array.from(values).buffer);
const numbered = (name, length) => Array.from({ length }, (_, k) => `${name}_${k}`).join(' ');
const element = (name, count, type, names) =>
  `element ${name} ${count}\n${names.replace(/(\w+) ?/g, `property ${type} $1\n`)}`;
const ply = (header, ...body) =>
  Buffer.concat([Buffer.from(`ply\nformat binary_little_endian 1.0\n${header}end_header\n`), ...body]);

export function splatPly(splats) {
  const names = `x y z ${numbered('f_dc', 3)} ${numbered('f_rest', splats[0].harmonics.length)} opacity ${numbered('scale', 3)} ${numbered('rot', 4)}`;
  const rows = splats.flatMap(({ position, color, harmonics, opacity, scales, rotation }) => [
    ...[...position, ...color.map((value) => (value - 0.5) / C0), ...harmonics, Math.log(opacity / (1 - opacity))],
    ...[...scales.map(Math.log), ...rotation.map((value) => 3 * value)],
  ]);
  return ply(element('vertex', splats.length, 'float', names), floats(rows));
}

function smallestThree(quaternion, bitsOf) {
  const sizes = quaternion.map(Math.abs);
  const largest = sizes.indexOf(Math.max(...sizes));
  const others = quaternion.filter((_, k) => k !== largest).map((value) => value * Math.sign(quaternion[largest]));
  return others.reduce((word, value) => word * 1024 + Math.round(bitsOf(value * Math.SQRT2)), largest);
}

/** One chunk, with positions from −2 to 2, logarithms of scales from −5 to 0, and colors from −1 to 1. */
export function compressedPly(splats) {
  const ranges = ['x y z', 'scale_x scale_y scale_z', 'r g b'].flatMap((names) =>
    ['min_$&', 'max_$&'].map((end) => names.replace(/\w+/g, end)),
  );
  const pack = (shares, bits) =>
    shares.reduce((sum, v, k) => sum * 2 ** bits[k] + Math.round(v * (2 ** bits[k] - 1)), 0);
  const rows = splats.flatMap(({ position, rotation, scales, color, opacity }) => [
    pack(
      position.map((value) => (value + 2) / 4),
      [11, 10, 11],
    ),
    smallestThree(rotation, (value) => (value / 2 + 0.5) * 1023),
    pack(
      scales.map((value) => 1 + Math.log(value) / 5),
      [11, 10, 11],
    ),
    pack([...color.map((value) => (value + 1) / 2), opacity], [8, 8, 8, 8]),
  ]);
  return ply(
    element('chunk', 1, 'float', ranges.join(' ')) +
      element('vertex', splats.length, 'uint', 'packed_position packed_rotation packed_scale packed_color') +
      element('sh', splats.length, 'uchar', numbered('f_rest', 45)),
    floats([-2, 2, -5, 0, -1, 1].flatMap((end) => [end, end, end])),
    words(rows),
    bytes(splats.flatMap(({ harmonics }) => harmonics.map((value) => ((value + 4) * 255) / 8))),
  );
}

export const dotSplat = (splats) =>
  Buffer.concat(
    splats.flatMap(({ position, scales, color, opacity, rotation }) => [
      floats([...position, ...scales]),
      bytes([...[...color, opacity].map((value) => value * 255), ...rotation.map((value) => value * 128 + 128)]),
    ]),
  );

/** A Zstandard frame of one raw block. */
const zstd = (data) =>
  Buffer.concat([
    words([0xfd2fb528]),
    bytes([0xa0]),
    words([data.length]),
    words([data.length * 8 + 1]).subarray(0, 3),
    data,
  ]);

/** Without the gzip around versions 2 and 3. */
export function spz(splats, version) {
  const count = splats[0].harmonics.length / 3;
  const degree = Math.sqrt(count + 1) - 1;
  const turn = ([w, ...xyz]) =>
    version === 2
      ? bytes(xyz.map((value) => (value * Math.sign(w) + 1) * 127.5))
      : words([smallestThree([...xyz, w], (value) => Math.abs(value) * 511 + (value < 0 ? 512 : 0))]);
  const streams = [
    ({ position }) => Buffer.concat(position.map((value) => words([Math.round(value * 4096)]).subarray(0, 3))),
    ({ opacity }) => bytes([opacity * 255]),
    ({ color }) => bytes(color.map((value) => (((value - 0.5) / C0) * 0.15 + 0.5) * 255)),
    ({ scales }) => bytes(scales.map((value) => (Math.log(value) + 10) * 16)),
    ({ rotation }) => turn(rotation),
    ({ harmonics }) => bytes(harmonics.map((_, k) => harmonics[(k % 3) * count + Math.floor(k / 3)] * 128 + 128)),
  ].map((write) => Buffer.concat(splats.map(write)));
  const header = [Buffer.from('NGSP'), words([version, splats.length]), bytes([degree, 12, 0, version === 4 ? 6 : 0])];
  if (version < 4) return Buffer.concat([...header, ...streams]);
  const table = streams.flatMap((stream) => [zstd(stream).length, 0, stream.length, 0]);
  return Buffer.concat([...header, words([32, 0, 0, 0, ...table]), ...streams.map(zstd)]);
}

export function randomSplats(count, random, largest = 0.3, degree = 3) {
  const some = (length, low, high) => Array.from({ length }, () => random(low, high));
  return Array.from({ length: count }, () => {
    const turn = [random(0.4, 1) * Math.sign(random(-1, 1)), ...some(3, -1, 1)];
    return {
      position: some(3, -1, 1),
      scales: some(3, largest / 30, largest),
      rotation: turn.map((value) => value / Math.hypot(...turn)),
      color: some(3, 0, 1),
      opacity: random(0.05, 0.999),
      harmonics: some(3 * degree * (degree + 2), -0.2, 0.2),
    };
  });
}

let turns = 0;
const FEW = randomSplats(2, (low, high) => low + (high - low) * ((++turns * 0.618) % 1));

/** For the fuzz test. */
export const SPLAT_SAMPLES: Record<string, Buffer> = {
  'splats.ply': splatPly(FEW),
  'compressed.ply': compressedPly(FEW),
  'few.splat': dotSplat(FEW),
  'old.spz': spz(FEW, 2),
  'turned.spz': spz(FEW, 3),
  'streams.spz': spz(FEW, 4),
};
