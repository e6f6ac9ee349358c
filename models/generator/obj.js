import { add, cross, dot, normalize, subtract } from './shapes.js';

const CREASE_COSINE = Math.cos((42 * Math.PI) / 180);

const format = (numbers, digits) => numbers.map((value) => Number(value.toFixed(digits))).join(' ');

/** Newell's method, which suits concave faces too. */
function faceNormal(face) {
  const spokes = face.map((point) => subtract(point, face[0]));
  return normalize(spokes.map((spoke, i) => cross(spokes.at(i - 1), spoke)).reduce(add));
}

/** For each corner of each face, the mean normal of the faces that meet there without a crease. */
function cornerNormals(faces) {
  const normals = faces.map(faceNormal);
  const meeting = new Map();
  for (const [i, face] of faces.entries()) {
    for (const key of face.map((point) => format(point, 4)))
      meeting.set(key, [...(meeting.get(key) ?? []), normals[i]]);
  }
  return faces.map((face, i) =>
    face.map((point) => {
      const smooth = meeting.get(format(point, 4)).filter((normal) => dot(normal, normals[i]) > CREASE_COSINE);
      return normalize(smooth.reduce(add));
    }),
  );
}

/** Numbers each distinct record from 1, as OBJ does. */
function numberOf(record, numbers) {
  if (!numbers.has(record)) numbers.set(record, numbers.size + 1);
  return numbers.get(record);
}

function materialText([name, { color, shine, exponent, glow }]) {
  const emission = glow ? `Ke ${format(color, 3)}\n` : '';
  return `newmtl ${name}\nKd ${format(color, 3)}\nKs ${format(shine, 3)}\nNs ${exponent}\n${emission}`;
}

/** A model's OBJ file, and its MTL file if it has materials, by name. A point may have a color after its position. */
export function objFiles({ name, about, parts, materials, hasNormals }) {
  const [positions, normals] = [new Map(), new Map()];
  const partLines = parts.flatMap(({ name, material, faces }) => {
    const normalsOfFace = hasNormals ? cornerNormals(faces) : [];
    const cornerText = (point, normal) => {
      const position = numberOf(`v ${format(point, 4)}`, positions);
      return normal ? `${position}//${numberOf(`vn ${format(normal, 3)}`, normals)}` : position;
    };
    return [
      `g ${name}`,
      ...(material ? [`usemtl ${material}`] : []),
      ...faces.map((face, i) => `f ${face.map((point, k) => cornerText(point, normalsOfFace[i]?.[k])).join(' ')}`),
    ];
  });
  const header = [`# ${about}`, '# Made by `node models/generate.js`.', ...(materials ? [`mtllib ${name}.mtl`] : [])];
  return {
    [`${name}.obj`]: [...header, ...positions.keys(), ...normals.keys(), ...partLines, ''].join('\n'),
    ...(materials && { [`${name}.mtl`]: Object.entries(materials).map(materialText).join('\n') }),
  };
}
