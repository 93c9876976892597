- id: riverhead
  name: riverhead diff
  description: Refuse a commit whose staged changes break a warehouse's lineage, or cannot be judged.
  entry: riverhead diff --staged
  language: golang
  pass_filenames: false
  always_run: true # a commit that only deletes a file can break a job too
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
