import { onModelOutcome } from '../src/runner/handlers/model-outcome.ts';
import { runHook } from '../src/runner/run.ts';

runHook('stop-failure', onModelOutcome);
