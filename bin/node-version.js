// Ends a run on a Node that package.json does not admit. Any Node must be able to parse this file.
const { engines } = require('../package.json');

const [major, minor] = process.versions.node.split('.').map(Number);
/** Each is `^MAJOR.MINOR.0`, which holds within that major version, or `>=MAJOR.MINOR.0`. */
const ranges = engines.node.split(' || ').map((range) => /^(\^|>=)((\d+)\.(\d+))/.exec(range));
const admits = (range) => (major === Number(range[3]) ? minor >= range[4] : range[1] === '>=' && major > range[3]);

if (!ranges.some(admits)) {
  const wanted = ranges.map((range) => `${range[2]} ${range[1] === '^' ? `to ${range[3]}.x` : 'or later'}`);
  console.error(`ttymesh: needs Node ${wanted.join(', or ')}, and this is ${process.versions.node}`);
  process.exit(1);
}
