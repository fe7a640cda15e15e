import { runHook } from '#runner/run';

runHook('dialogue', { tool: {}, usage: {}, actions: {}, permission_request: {}, subagent_report: {} });
