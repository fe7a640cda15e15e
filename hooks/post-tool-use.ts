import { onTool } from '../src/runner/reactions/turn.ts';
import { runHook } from '../src/runner/run.ts';

runHook('post-tool-use', { tool: onTool });
