import { onTool } from '../src/runner/handlers/tool.ts';
import { runHook } from '../src/runner/run.ts';

runHook('post-tool-use', onTool);
