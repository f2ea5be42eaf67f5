# The linters of `make lint`, at the versions in requirements.lock.
repos:
  - repo: local
    hooks:
      - id: lint
        name: make lint
        entry: make lint
        language: system
        pass_filenames: false
        types_or: [python, pyi, c, toml]
