import { onPrompt } from '../src/runner/handlers/prompt.ts';
import { runHook } from '../src/runner/run.ts';

runHook('user-prompt-submit', onPrompt);
