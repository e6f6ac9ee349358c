// Commander can run a command as another program. Ours never are, and the module for that loads Node's whole network.
const UNWANTED = "require('node:child_process')";

export function commanderPlugin() {
  let isPatched = false;
  return {
    name: 'commander without child processes',
    transform: {
      filter: { id: /commander.lib.command\.js$/ },
      handler(code) {
        isPatched = code.includes(UNWANTED);
        return code.replace(UNWANTED, 'undefined');
      },
    },
    generateBundle() {
      if (!isPatched) throw new Error(`commander's lib/command.js no longer has ${UNWANTED}: mend commander-plugin.js`);
    },
  };
}
