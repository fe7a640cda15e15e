import { onTool } from '#runner/reactions/turn';
import { runHook } from '#runner/run';

runHook('post-tool-use', { tool: onTool });
