// Prints the CPU time in ms of a frame through the library's `render`. Arguments: FILE, and the options as JSON.
import { loadModel, render } from '../../dist/index.js';

const [WARM_UP_FRAMES, FRAMES, DEGREES_A_FRAME] = [5, 20, 18];
const [model, options] = [await loadModel(process.argv[2]), JSON.parse(process.argv[3])];

function draw(count) {
  for (let frame = 0; frame < count; frame++) render(model, { ...options, turn: frame * DEGREES_A_FRAME });
}

draw(WARM_UP_FRAMES);
const before = process.cpuUsage();
draw(FRAMES);
const { user, system } = process.cpuUsage(before);
console.log((user + system) / 1000 / FRAMES);
