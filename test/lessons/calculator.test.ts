// A student with a calculator: all that these tests know of a step is the text on its screen.
import { describe, expect, test } from 'vitest';
import { open, rowsOf, STEPS, stagesOf, variantsOf } from './support.ts';

const RADIANS = Math.PI / 180;
const FUNCTIONS = {
  cos: (angle) => Math.cos(angle * RADIANS),
  sin: (angle) => Math.sin(angle * RADIANS),
  tan: (angle) => Math.tan(angle * RADIANS),
  acos: (cosine) => Math.acos(cosine) / RADIANS,
  ln: Math.log,
  ...Object.fromEntries(['sqrt', 'exp', 'floor', 'max', 'min'].map((name) => [name, Math[name]])),
};
const NAMES = Object.keys(FUNCTIONS).join('|');

/** By way of JavaScript. Undefined for what is not arithmetic. */
function evaluated(text) {
  const code = text
    .replace(/\(tan (.*?)°\)²/, '(tan($1) ** 2)')
    .replace(/(cos|sin|tan|ln) (-?[\d.]+)/g, '$1($2)')
    .replace(/√([\d.]+)/g, '√($1)')
    .replace(
      /[°×−²⁴^π√]/g,
      (sign) => ({ '°': '', '×': '*', '−': '-', '²': '**2', '⁴': '**4', '^': '**', π: Math.PI, '√': 'sqrt' })[sign],
    );
  if (!new RegExp(`^([-+*/(), \\d.]|${NAMES})+$`).test(code) || /^[ ,+*/]/.test(code)) return undefined;
  try {
    return new Function(...Object.keys(FUNCTIONS), `return ${code}`)(...Object.values(FUNCTIONS));
  } catch {
    return undefined;
  }
}

/** The runs of words on a screen. One that starts with =, + or − goes on from the one above it. */
function statementsOf(rows) {
  const statements = [];
  for (const [row, text] of rows.entries()) {
    for (const { 0: words, index } of text.matchAll(/\S+( \S+| +=)*/g)) {
      const above = statements.findLast((each) => each.row === row - 1 && each.start <= index + 2 && index < each.end);
      if (above && /^[=+−] /.test(words)) Object.assign(above, { row, words: `${above.words} ${words}` });
      else statements.push({ row, start: index, end: index + words.length, words });
    }
  }
  return statements.map(({ words }) => words.split(/ += /));
}

/** Whether `shown` has the digits that `value` rounds to. */
function expectDigits(shown, value, where) {
  const unit = 10 ** -(shown.split('.')[1]?.length ?? 0);
  expect(Math.abs(Number(shown) - value), `${shown} for ${value} in\n${where}`).toBeLessThan(0.5 * unit + 1e-8);
}

/** Works out each sum that has a result after it, and gives how many there were. */
function checkSums(rows) {
  let count = 0;
  for (const parts of statementsOf(rows)) {
    for (const [i, part] of parts.slice(0, -1).entries()) {
      const [result] = parts[i + 1].match(/^-?\d+(\.\d+)?(?=°?($|[,.:] |\.$| and ))/) ?? [];
      // The sum is the longest end of the words before the sign that is arithmetic.
      const ends = [...part.matchAll(/(?<=^| )\S/g)].map(({ index }) => part.slice(index));
      const sum = ends.find((end) => evaluated(end) !== undefined);
      const isSymbolic = /[a-zA-Zα]\)? [-+−×/] $/.test(part.slice(0, -sum?.length));
      if (!result || !sum || isSymbolic || /^-?[\d.]+$/.test(sum)) continue;
      expectDigits(result, evaluated(sum), rows.join('\n'));
      count++;
    }
  }
  return count;
}

/** How many sums each step shows, so that none escapes by being unreadable. */
const SUMS = {
  rotation: [4, 4, 4, 0, 0, 0, 3, 0],
  projection: [2, 3, 1, 1],
  transforms: [2, 2, 2, 0, 0, 12, 0],
  hierarchy: [0, 0, 1, 0, 0],
  rasterization: [4, 4, 4, 0, 2, 4],
  'z-buffer': [0, 0, 0, 3, 0, 3, 2],
  normals: [4, 1, 0, 0, 0, 1],
  'depth-cue': [2, 2, 1],
  diffuse: [3, 0, 0, 1],
  'light-color': [0, 0, 1],
  'hidden-lines': [0, 0, 0, 0, 0],
  phong: [0, 4, 1, 0, 1],
  shading: [0, 0, 0, 3],
  'cook-torrance': [1, 1, 2, 1, 2, 2, 1],
  collision: [0, 2, 0, 2],
};

test.each(STEPS)('each sum in $name $number gives its result', ({ name, number }) => {
  const opened = open(name, number, { columns: 100, rows: 30 });
  const counts = stagesOf(opened).map((state) => checkSums(rowsOf(state)));
  expect(Math.max(...counts)).toBe(SUMS[name][number - 1]);
});

const NUMBER = /-?\d+(\.\d+)?/g;

/** Runs `check` on each variant of a step, with ways to read its numbers and to compare with them. */
const reading = (name, number, check) =>
  test(`${name} ${number}`, () => {
    for (const state of variantsOf(open(name, number))) {
      const rows = rowsOf(state);
      const screen = rows.join('\n');
      const statements = statementsOf(rows);
      /** The last numbers in the statement that begins so. */
      const shown = (start, nth = 0) =>
        statements
          .filter(([first]) => first === start)
          [nth].at(-1)
          .match(NUMBER);
      /** The numbers in each pair of brackets, a list for each row that has any. */
      const brackets = rows
        .map((row) => [...row.matchAll(/\[([-\d. ]+)\]/g)].map(([, each]) => each.match(NUMBER)))
        .filter(({ length }) => length);
      const same = (digits, values) => {
        expect(digits).toHaveLength([values].flat().length);
        for (const [k, value] of [values].flat().entries()) expectDigits(digits[k], value, screen);
      };
      check({ screen, shown, value: (...words) => shown(...words).map(Number), brackets, same });
    }
  });

const dot = (a, b) => a.reduce((sum, each, k) => sum + each * b[k], 0);
const product = (a, b) =>
  a.flatMap((row) =>
    b[0].map((_, k) =>
      dot(
        row,
        b.map((each) => each[k]),
      ),
    ),
  );
const column = (brackets, k) => brackets.map((row) => row[k]);

function rotation(axis, angle) {
  const [c, s] = [FUNCTIONS.cos(angle), FUNCTIONS.sin(angle)];
  // biome-ignore format: matrices
  return { x: [[1, 0, 0], [0, c, -s], [0, s, c]], y: [[c, 0, s], [0, 1, 0], [-s, 0, c]], z: [[c, -s, 0], [s, c, 0], [0, 0, 1]] }[axis];
}

describe('formulas in symbols, vectors and matrices hold for the numbers beside them', () => {
  for (const [i, axis] of [...'zyx'].entries()) {
    reading('rotation', i + 1, ({ screen, shown, value, brackets, same }) => {
      const matrix = brackets.map((row) => row.at(-1));
      same(matrix.flat(), rotation(axis, screen.match(/cos (\S+)°/)[1]).flat());
      same(
        [...'xyz'].flatMap((name) => shown(`${name}'`)),
        matrix.map((row) => dot(row, value('(x, y, z)'))),
      );
    });
  }

  reading('rotation', 4, ({ screen, brackets, same }) => {
    for (const [k, [, a, first, b, second]] of [
      ...screen.matchAll(/(\d+)° about (.), then (\d+)° about (.)/g),
    ].entries())
      same(column(brackets, k).flat(), product(rotation(second, b), rotation(first, a)));
  });

  reading('rotation', 5, ({ screen, value, same }) => {
    const turn = rotation('y', screen.match(/turns (\S+)°/)[1]);
    same(
      screen.match(/goes to \((.*?)\)/)[1].split(', '),
      turn.map((row) => dot(row, value('center'))),
    );
  });

  reading('projection', 2, ({ shown, value, same }) => {
    same(
      [...shown("x'"), ...shown("y'")],
      value('(x, y, z)')
        .slice(0, 2)
        .map((each) => each * value('k')),
    );
  });

  for (const number of [1, 2, 3]) {
    reading('transforms', number, ({ brackets, same }) => {
      same(column(brackets, 2).flat(), product(column(brackets, 0), column(brackets, 1)));
    });
  }

  reading('transforms', 4, ({ brackets, same }) => {
    const rows = column(brackets, 0);
    same(rows.slice(8).flat(), product(rows.slice(4, 8), rows.slice(0, 4)));
  });

  reading('transforms', 5, ({ screen, brackets, same }) => {
    // biome-ignore format: matrices
    const matrices = {
      moves: (x, y, z) => [[1, 0, 0, x], [0, 1, 0, y], [0, 0, 1, z], [0, 0, 0, 1]],
      scales: (x, y, z) => [[x, 0, 0, 0], [0, y, 0, 0], [0, 0, z, 0], [0, 0, 0, 1]],
      adds: (k) => [[1, k, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]],
      turns: (angle) => [...rotation('z', angle).map((row) => [...row, 0]), [0, 0, 0, 1]],
    };
    const told = [...screen.matchAll(/[AB] (moves|scales|adds|turns)((?: \S+)+)/g)];
    const [a, b] = told.map(([, verb, rest]) => matrices[verb](...rest.match(NUMBER).map(Number)));
    same(
      [0, 1].flatMap((k) => column(brackets, k).flat()),
      [...product(b, a), ...product(a, b)],
    );
  });

  reading('hierarchy', 4, ({ brackets, same }) => {
    const rows = column(brackets, 0);
    same(rows.slice(8).flat(), product(rows.slice(0, 4), rows.slice(4, 8)));
  });

  reading('rasterization', 1, ({ screen }) => {
    const [left = 0, right = 0] = [...screen.matchAll(/ x = .* = (\S+)/g)].map(([, x]) => Number(x));
    const columns = [...Array(9).keys()].filter((each) => left <= each + 0.5 && each + 0.5 < right);
    expect(screen).toMatch(new RegExp(`fill columns: ${columns.join(' ') || 'none'} *\n`));
  });

  reading('rasterization', 2, ({ screen, value, same }) => {
    if (screen.includes('no span')) return;
    const [a, b, c, left, right, pixel] = [...screen.matchAll(/color \((.*?)\)/g)].map(([, each]) => each.split(', '));
    const between = (from, to, share) => from.map((each, k) => Number(each) + share * (to[k] - each));
    for (const [k, [, from, to, t]] of [...screen.matchAll(/edge ([ABC])([ABC]) +t = (\S+)/g)].entries())
      same([left, right][k], between({ A: a, B: b, C: c }[from], { A: a, B: b, C: c }[to], t));
    same(pixel, between(left, right, value('u')));
  });

  reading('rasterization', 3, ({ screen, value, same }) => {
    // The shoelace formula, with the sign of a screen whose y runs down.
    function area(names) {
      const points = [...names].map((name) => value(name));
      return points.reduce((sum, [x, y], k) => sum + y * points[(k + 1) % 3][0] - x * points[(k + 1) % 3][1], 0) / 2;
    }
    const shares = [...screen.matchAll(/= (\w+)\/ABC = (\S+) \/ \(?([-\d.]+)/g)];
    expect(shares).toHaveLength(screen.includes('too thin') ? 0 : 3);
    for (const [, names, part, all] of shares) same([part, all], [area(names), area('ABC')]);
  });

  reading('normals', 1, ({ shown, value, same }) => {
    const [u, v, crossed] = [value('u'), value('v'), [...'xyz'].flatMap((name) => shown(name))];
    same(crossed, [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]]);
    same(
      shown('N'),
      crossed.map((each) => each / value('length')),
    );
  });

  reading('diffuse', 1, ({ shown, value, same }) => same(shown('N·L'), dot(value('N'), value('L'))));

  reading('diffuse', 3, ({ screen, value, same }) => {
    const nDotL = dot(value('back wall: N'), value('L'));
    const results = [...screen.matchAll(/(−?)N·L = (\S+)/g)];
    same(
      results.map(([, , digits]) => digits),
      results.map(([, sign]) => (sign ? -nDotL : nDotL)),
    );
  });

  reading('light-color', 1, ({ screen, same }) => {
    for (const channel of ['red', 'green', 'blue']) {
      const [light, body, seen] = [...screen.matchAll(new RegExp(`${channel} +(\\d\\S+)`, 'g'))].map(
        ([, each]) => each,
      );
      same([seen], light * body);
    }
  });

  reading('light-color', 2, ({ screen, same }) => {
    const [light, body, seen] = screen.match(/\(\d.*?\)/g).map((each) => each.match(NUMBER));
    same(
      seen,
      light.map((each, k) => each * body[k]),
    );
  });

  reading('phong', 1, ({ shown, value, same }) => {
    const [n, l, v, r, h] = [...'NLVRH'].map((name) => value(name));
    const sum = l.map((each, k) => each + v[k]);
    same(
      shown('R'),
      n.map((each, k) => 2 * value('N·L') * each - l[k]),
    );
    same(
      shown('H'),
      sum.map((each) => each / Math.hypot(...sum)),
    );
    same([...shown('N·L'), ...shown('R·V'), ...shown('N·H')], [dot(n, l), dot(r, v), dot(n, h)]);
  });

  reading('cook-torrance', 3, ({ shown, value, same }) => {
    const [[n], [c], [g]] = [...'ncg'].map((name) => value(name));
    same(shown('g'), Math.sqrt(n * n + c * c - 1));
    same(shown('F'), 0.5 * ((g - c) / (g + c)) ** 2 * (1 + ((c * (g + c) - 1) / (c * (g - c) + 1)) ** 2));
  });

  reading('collision', 1, ({ screen }) => {
    const rows = [...screen.matchAll(/[xyz]: +(\S+) ≤ +(\S+) ≤ +(\S+) +(yes|no)/g)];
    const answers = rows.map(([, min, point, max]) => (+min <= +point && +point <= +max ? 'yes' : 'no'));
    expect([rows.length, ...rows.map((row) => row[4])]).toEqual([3, ...answers]);
    expect(screen).toContain(`inside all three: ${answers.includes('no') ? 'no' : 'yes'}`);
  });

  reading('collision', 2, ({ screen, shown, value, same }) => {
    same(shown('dx² + dy² + dz²'), dot(value('d'), value('d')));
    expect(screen).toContain(`radius²: ${value('dx² + dy² + dz²')[0] <= value('radius²')[0] ? 'yes' : 'no'}`);
  });
});
