import { crc32, deflateRawSync } from 'node:zlib';

/** Little-endian fields, each as [bytes, value]. */
const fields = (...list) =>
  Buffer.concat(list.map(([size, value]) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer, 0, size)));

/** A file may be `{ data, size }`, to lie about its size. */
export function zipOf(files, { isZip64 = false, isStored = false } = {}) {
  const [bodies, directory] = [[], []];
  const narrow = (value) => [4, isZip64 ? 0xffff_ffff : value];
  let offset = 0;
  for (const [path, file] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path), Buffer.from(file.data ?? file)];
    const [packed, size] = [isStored ? data : deflateRawSync(data), file.size ?? data.length];
    const common = fields(
      [2, 45],
      [2, 0],
      [2, isStored ? 0 : 8],
      [4, 0],
      [4, crc32(data)],
      narrow(packed.length),
      narrow(size),
      [2, name.length],
    );
    const extra = isZip64 ? fields([2, 1], [2, 24], [8, size], [8, packed.length], [8, offset]) : fields();
    bodies.push(Buffer.concat([fields([4, 0x04034b50]), common, fields([2, extra.length]), name, extra, packed]));
    directory.push(
      fields([4, 0x02014b50], [2, 45]),
      common,
      fields([2, extra.length], [6, 0], [4, 0], narrow(offset)),
      name,
      extra,
    );
    offset += bodies.at(-1).length;
  }
  const [listing, count] = [Buffer.concat(directory), bodies.length];
  const wideEnd = isZip64
    ? [
        fields(
          [4, 0x06064b50],
          [8, 44],
          [2, 45],
          [2, 45],
          [8, 0],
          [8, count],
          [8, count],
          [8, listing.length],
          [8, offset],
        ),
        fields([4, 0x07064b50], [4, 0], [8, offset + listing.length], [4, 1]),
      ]
    : [];
  const end = fields([4, 0x06054b50], [4, 0], [2, count], [2, count], narrow(listing.length), narrow(offset), [2, 0]);
  return Buffer.concat([...bodies, listing, ...wideEnd, end]);
}

export const modelXml = (resources, build = '<item objectid="1"/>', attributes = '') =>
  `<?xml version="1.0" encoding="UTF-8"?>\n<model xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02" ${attributes}>` +
  `<resources>${resources}</resources><build>${build}</build></model>`;

/** A square of two triangles, each with the extra attributes given for it. */
export const squareXml = (attributes = 'id="1"', [first, second] = ['', ''], side = 1) =>
  `<object ${attributes}><mesh><vertices><vertex x="0" y="0" z="0"/><vertex x="${side}" y="0" z="0"/>` +
  `<vertex x="${side}" y="${side}" z="0"/><vertex x="0" y="${side}" z="0"/></vertices><triangles>` +
  `<triangle v1="0" v2="1" v3="2" ${first}/><triangle v1="0" v2="2" v3="3" ${second}/></triangles></mesh></object>`;

export const packageOf = (model, others = {}, options = {}) => zipOf({ '3D/3dmodel.model': model, ...others }, options);
