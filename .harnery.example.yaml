# Every setting, with its default. Copy what you want to change into .harnery.yaml, at the top of your
# repository or in your home directory. The repository's file wins, except that it cannot loosen privacy.

briefing:
  # The most UTF-8 bytes that a briefing may take: 1000 to 9500. With null, 9500 after a
  # compaction and 16000 for resume and handoff.
  max_bytes: null
  # Ask Claude Code's summariser to keep pins and open work. The request is echoed after /compact.
  steer_summary: false

checkpoints:
  # script: hooks only. prompt: the agent also proposes written checkpoints. auto: it writes them
  # without asking. off: hooks do nothing.
  mode: script
  # When `prompt` and `auto` apply: task_completed, tests_passing, before_risky_change, before_stopping.
  milestones: [task_completed, before_stopping]
  # Also checkpoint after each reply, unless nothing changed.
  on_stop: false
  # `project` also writes a copy without prompts or absolute paths to .harnery/shared/, for you to commit.
  sensitivity: private

# Commands to record as checks, besides those that harn knows, by their first words: [./go.sh, "just all"].
# harn never runs them.
checks: []

context:
  # Write one `pressure` checkpoint each time that usage passes this share of a known window.
  pressure_percent: 80
  # The window to measure against, in place of the one that the host reports, if any.
  window_tokens: null

# `counters` reads token counts and exit codes from the end of the host's transcript, and a fork's parent from its
# start. `full` also reads rewinds, plans and findings, and counts only in your own, uncommitted settings.
# With `off`, hooks never open it.
transcript: "off"

# The line of work that checkpoints continue, in place of the branch name.
stream: null

sessions:
  # A session that has been silent for this long no longer counts as live.
  live_minutes: 30
  # Older checkpoints are not offered to new sessions. 0 turns offers off.
  offer_hours: 72

tasks:
  # Refuse a typed checkpoint that belongs to no task. Hooks always checkpoint.
  required: false

privacy:
  record_prompts: true
  # The telling lines of checks and of commands with lasting effects. Other output is never recorded.
  record_output: true
  # Paths that are never recorded, in .gitignore syntax; ./a, ~/a and *.{a,b} work too.
  exclude_paths: []
  # More secrets to redact, as RE2 regular expressions.
  redact_patterns: []

retention:
  # Automatic checkpoints, journals and logs are pruned beyond this age or total size.
  max_age_days: 30
  max_total_mb: 200
