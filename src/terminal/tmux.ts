// tmux answers every question for itself, whatever is outside it. Asking the outer terminal through it is no way out,
// because the reply is typed into whichever pane is active by then. So tmux is asked by its own command.
import { readlinkSync } from 'node:fs';
import type { ColorDepth } from '../present/capabilities.ts';
import type { DisplayName } from '../present/displays.ts';

const CLIENT_FORMAT =
  '#{client_termtype}|#{client_termfeatures}|#{client_utf8}|#{client_cell_width}|#{client_cell_height}|#{client_name}';

/** From 3.6 on, tmux asks the terminal outside for a color of its palette, and holds back later answers until it has it. */
export const ASK_PAST_TMUX = '\x1b]4;255;?\x1b\\';

/** What the terminals that are attached to tmux can all show. */
export interface OuterTerminals {
  readonly colors: ColorDepth;
  readonly displays: DisplayName[];
  readonly hasSixel: boolean;
  readonly hasXterm: boolean;
  readonly passesThrough: boolean;
  /** Whether a status request can be made to wait for them. */
  readonly canAcknowledge: boolean;
  /** Whether they came over SSH. */
  readonly isRemote: boolean;
  readonly cellWidth: number;
  readonly cellHeight: number;
}

const hasSixel = ([, features = '', , cellWidth]: string[]): boolean =>
  features.split(',').includes('sixel') && Number(cellWidth) > 0;

/** tmux draws images last, so in mlterm, which may give no name, they wipe out the labels. Konsole never erases them. */
const suitsSixel = (client: string[]): boolean => hasSixel(client) && !/^(mlterm|Konsole|$)/.test(client[0]);

/** Not every terminal with kitty's graphics has its placeholders, and only the name tells. */
const showsPlaceholders = ([name, , isUtf8]: string[]): boolean =>
  /^(kitty\((0\.(2[89]|[3-9]\d)|[1-9])|ghostty)/i.test(name) && isUtf8 === '1';

/** tmux would round our colors to these without dithering, which turns a smooth surface into blotches. */
function colorsOf([, features, , , , name]: string[], descriptions: readonly string[]): ColorDepth {
  const terminfo = descriptions.find((each) => each.includes(` for ${name},`));
  if (!terminfo || terminfo.includes(' setrgbf: (string)')) return 'truecolor';
  const count = features.split(',').includes('256') ? 256 : Number(/ colors: \(number\) (\d+)/.exec(terminfo)?.[1]);
  // Eight colors have no gray, so a shaded side would vanish.
  return count >= 256 ? '256' : count >= 16 ? '16' : 'none';
}

/** `report` is a line for the pane, one for each client, and then a description of each terminal. */
export function readTmuxReport(report: string): OuterTerminals | undefined {
  const [lines, ...descriptions] = report.split(/^Terminal \d+: /m);
  const [pane, ...clients] = lines
    .trimEnd()
    .split('\n')
    .map((line) => line.split('|'));
  if (clients.length === 0) return undefined;
  const [version, passthrough, connection] = pane;
  // Before 3.3 there is no such option, and everything passes.
  const passesThrough = !/^(0|off)$/.test(passthrough);
  const [cellWidth, cellHeight] = clients[0].slice(3).map(Number);
  const displays: DisplayName[] = [];
  if (clients.every(suitsSixel)) displays.push('sixel');
  if (passesThrough && clients.every(showsPlaceholders)) displays.push('kitty');
  const [major, minor] = /(\d+)\.(\d+)/.exec(version)?.slice(1).map(Number) ?? [0, 0];
  const canAcknowledge = (major > 3 || (major === 3 && minor >= 6)) && displays.length > 0;
  const depths = clients.map((client) => colorsOf(client, descriptions));
  return {
    colors: (['none', '16', '256'] as const).find((depth) => depths.includes(depth)) ?? 'truecolor',
    displays,
    hasSixel: clients.every(hasSixel),
    hasXterm: clients.some(([name]) => name.startsWith('XTerm')),
    passesThrough,
    canAcknowledge,
    isRemote: Boolean(connection),
    cellWidth,
    cellHeight,
  };
}

/** A tmux of another version than its server may be turned away, so where Linux tells, it is the server's own program. */
function programOf(variable: string): string {
  const program = `/proc/${Number(variable.split(',').at(-2))}/exe`;
  try {
    return /\/tmux[^/]*$/.test(readlinkSync(program)) ? program : 'tmux';
  } catch {
    return 'tmux';
  }
}

/** Undefined where tmux is out of reach, as when SSH was started from inside it. */
export function askTmux(env: NodeJS.ProcessEnv): OuterTerminals | undefined {
  if (!env.TMUX || !env.TMUX_PANE) return undefined;
  const target = ['-t', env.TMUX_PANE];
  const pane = ['display-message', '-p', ...target, '#{version}|#{allow-passthrough}|#{SSH_CONNECTION}'];
  const clients = ['list-clients', ...target, '-F', CLIENT_FORMAT];
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { status, stdout } = spawnSync(programOf(env.TMUX), [...pane, ';', ...clients, ';', 'show-messages', '-T'], {
    env,
    encoding: 'utf8',
    timeout: 1000,
  });
  return status === 0 ? readTmuxReport(stdout) : undefined;
}
