import { onPrompt } from '#runner/reactions/turn';
import { runHook } from '#runner/run';

runHook('user-prompt-submit', { prompt: onPrompt });
