import { correctTool, createTool, listTool, loadTool } from './checkpoint-tools.ts';
import { pinTool, recallTool } from './memory-tools.ts';
import { taskTool } from './task-tool.ts';
import type { Tool } from './tool.ts';

/** The tools that the model is shown. */
export const TOOLS: readonly Tool[] = [
  createTool,
  listTool,
  loadTool,
  pinTool,
  recallTool,
  correctTool,
  taskTool,
];
