import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { COMMAND, folderWith, plainEnvironment } from '../support/command.ts';
import { isInstalled } from './support.ts';

const SIDE = 320;
const BLUE = 0x0000ff;
// The point keeps the red square off the axis of the spin.
const SCENE = `version: 1
scene:
  - { polygon: [[2, 0, 0], [4, 0, 0], [4, 2, 0], [2, 2, 0]], material: { bodyColor: red } }
  - { point: [-4, 0, 0], material: { bodyColor: blue } }
`;

/** The pixels of Xvfb's screen, from the XWD file that it keeps up to date. They come last. */
function pixelsOf(path) {
  const bytes = readFileSync(path).subarray(-4 * SIDE * SIDE);
  return Array.from({ length: SIDE * SIDE }, (_, i) => bytes.readUInt32LE(4 * i) & 0xffffff);
}

const redPlaces = (pixels) => [...pixels.keys()].filter((i) => pixels[i] >> 16 > (pixels[i] & 255) + 20);

test.skipIf(!isInstalled('kitty') || !isInstalled('Xvfb'))(
  'in a real kitty, a spinning model leaves no trail',
  { timeout: 90_000 },
  async () => {
    const folder = folderWith({ 'square.yaml': SCENE });
    const server = spawn('Xvfb', [
      '-displayfd',
      '1',
      '-screen',
      '0',
      `${SIDE}x${SIDE}x24`,
      '-fbdir',
      folder,
      '-nolisten',
      'tcp',
    ]);
    onTestFinished(() => server.kill());
    const [number] = await once(server.stdout, 'data');

    const settings = [
      'remember_window_size=no',
      `initial_window_width=${SIDE}`,
      `initial_window_height=${SIDE}`,
      'background=#0000ff',
      'foreground=#0000ff',
    ];
    const viewer = [process.execPath, COMMAND, 'square.yaml', '--display', 'kitty', '--spin', '60', '--fps', '10'];
    const env = plainEnvironment({
      DISPLAY: `:${Number(number)}`,
      HOME: folder,
      LIBGL_ALWAYS_SOFTWARE: '1',
      DBUS_SESSION_BUS_ADDRESS: 'disabled:',
    });
    const kitty = spawn('kitty', ['--config', 'NONE', ...settings.flatMap((setting) => ['-o', setting]), ...viewer], {
      cwd: folder,
      env,
      stdio: 'ignore',
    });
    onTestFinished(() => kitty.kill());

    const look = () => pixelsOf(`${folder}/Xvfb_screen0`);
    const until = (check) => vi.waitFor(check, { timeout: 40_000, interval: 100 });
    const squareIn = (pixels) => {
      const places = redPlaces(pixels);
      expect(places.length).toBeGreaterThan(100);
      return places;
    };
    const first = await until(() => squareIn(look()));
    // With a trail, the place where the square was first seen would never be the background again.
    await until(() => {
      const pixels = look();
      squareIn(pixels);
      expect(first.filter((i) => pixels[i] !== BLUE).length).toBe(0);
    });
  },
);
