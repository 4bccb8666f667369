- id: onehome
  name: onehome
  description: Check that every fact of the agent's hand-off files is in one home.
  entry: onehome check --tracked
  language: python
  # A change to one file can make a duplicate or a dead pointer in another, so the whole workspace is checked.
  pass_filenames: false
  files: '(?i)(\.md|(^|/)(\.?onehome|pyproject)\.toml)$|(^|/)\.apc/'
