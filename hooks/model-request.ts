import { onModelRequest } from '#runner/reactions/turn';
import { runHook } from '#runner/run';

runHook('model-request', { model_request: onModelRequest, actions: {} });
