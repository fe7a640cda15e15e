export { demoHost } from './claude-code/demo.ts';
export { claudeCode as demoAdapter } from './claude-code/index.ts';
