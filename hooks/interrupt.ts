import { runHook } from '#runner/run';

runHook('interrupt', { interrupt: {} });
