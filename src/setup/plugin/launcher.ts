import { NODE_FLAGS, SAFE_PATH_LINES } from '../hook-command.ts';

/** The link in harn's data folder by which `init --plugin` pins its Node. */
export const NODE_LINK = 'node';

/** The script through which a plugin's hooks, MCP server and skills start harn. It names no path of any machine. */
export const LAUNCHER_SCRIPT = `#!/bin/sh
# Runs the harn that stands beside this file.
case $1 in hook | mcp)
  # Nothing that a host starts unasked may come from the checkout. One that is the home directory holds Node too.
${SAFE_PATH_LINES.map((line) => `  ${line}`).join('\n')}
  [ $top -ef "$HOME" ] || PATH=$harn_path
esac
node=\${XDG_DATA_HOME:-$HOME/.local/share}/harn/${NODE_LINK}
[ -x "$node" ] || node=node
exec "$node" ${NODE_FLAGS} "\${0%.sh}.cjs" "$@"
`;
