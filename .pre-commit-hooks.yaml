# The hook always runs and finds the changes itself: pre-commit passes no deleted files, and
# cannot know which files a contract refers to.
- id: contract-gate
  name: contract-gate
  description: Check the staged event contracts against main.
  entry: contract-gate check --staged
  language: golang
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: contract-gate-system
  name: contract-gate
  description: The same, with the contract-gate that is on PATH.
  entry: contract-gate check --staged
  language: system
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
