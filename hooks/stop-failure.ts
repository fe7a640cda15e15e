import { onFailure } from '#runner/reactions/turn';
import { runHook } from '#runner/run';

runHook('stop-failure', { failure: onFailure, model_response: {} });
