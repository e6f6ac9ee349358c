// Times the loader, and then the renderer at each size given, in a process of its own: FILE [WxH...]. Prints JSON.
import { loadModelFile } from '../../src/files/load.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { turnAboutUp } from '../../src/scene/orientation.ts';
import { resolveView } from '../../src/scene/view.ts';
import { median } from './commands.ts';

const [WARM_UP_FRAMES, FRAMES, DEGREES_A_FRAME] = [5, 21, 3];
const [path, ...sizes] = process.argv.slice(2);

const start = performance.now();
const { scene } = await loadModelFile(path);
const loadMs = performance.now() - start;

const renderer = new Renderer();
const view = resolveView(scene, { plain: true, fit: 'turn', illumination: 'phong' });
const frameMs = sizes.map((size) => {
  const [width, height] = size.split('x').map(Number);
  const times = Array.from({ length: WARM_UP_FRAMES + FRAMES }, (_, frame) => {
    const turned = { ...view, rotate: turnAboutUp(view, frame * DEGREES_A_FRAME) };
    const before = performance.now();
    renderer.render(scene, turned, { width, height, pixelAspect: 1 });
    return performance.now() - before;
  });
  return median(times.slice(WARM_UP_FRAMES));
});

console.log(JSON.stringify({ loadMs, frameMs }));
