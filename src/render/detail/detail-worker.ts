import { parentPort, workerData } from 'node:worker_threads';
import { createMesh } from '../../geometry/mesh.ts';
import { simplify } from '../../geometry/simplify/simplify.ts';

for await (const progress of simplify(workerData.map(createMesh))) {
  const arrays = (progress.delivery?.pieces ?? []).flatMap(({ mesh }) => [
    mesh.positions,
    mesh.triangles,
    mesh.normals?.values,
    mesh.bodyColors?.values,
  ]);
  // Handing memory over takes longer than copying a little.
  const large = arrays.flatMap((array) => (array && array.length > 1024 ? [array.buffer as ArrayBuffer] : []));
  parentPort?.postMessage(progress, large);
}
