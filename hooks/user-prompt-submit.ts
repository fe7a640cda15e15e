import { onPrompt } from '../src/runner/reactions/turn.ts';
import { runHook } from '../src/runner/run.ts';

runHook('user-prompt-submit', { prompt: onPrompt });
