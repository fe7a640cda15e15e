import { onFailure } from '../src/runner/reactions/turn.ts';
import { runHook } from '../src/runner/run.ts';

runHook('stop-failure', { failure: onFailure, model_response: {} });
