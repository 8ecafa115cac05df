spec_version: 1
name: codedrill
version: 0.1.0
description: Code review, security audit and refactoring, with rewards that come from running the code.
type: space
runtime: docker
port: 7860
validation:
  reward:
    # One step's reward. Refactoring's range holds those of review and audit.
    range: [-32.0, 20.0]
    oracle_tolerance: 0.0
    floor_margin: 0.5
  resources:
    cpu: 2.0
    memory_mb: 2048
    disk_mb: 64
    episode_timeout_s: 300.0
  network:
    mode: no-network
  capabilities:
    verifier:
      kind: reward_channel
    declared_tools: [show_task, transform, rewrite, submit]
  types:
    tags: [swe, code-review, security, refactoring]
