# The hooks run serially because one run joins launches with kernels in other
# files, and is parallel in itself. They are verbose because pre-commit would
# otherwise hide the warning that a launch was not analysed.

- id: launchfix
  name: launchfix
  description: Rewrite CUDA launches with poor grid and block sizes.
  entry: launchfix --pre-commit
  language: python
  types_or: [cuda, c, c++]
  verbose: true
  require_serial: true

- id: launchfix-check
  name: launchfix (check)
  description: Report CUDA launches with poor grid and block sizes.
  entry: launchfix --pre-commit --check
  language: python
  types_or: [cuda, c, c++]
  verbose: true
  require_serial: true

- id: launchfix-system
  name: launchfix
  description: Rewrite CUDA launches, with the launchfix on PATH.
  entry: launchfix --pre-commit
  language: system
  types_or: [cuda, c, c++]
  verbose: true
  require_serial: true

- id: launchfix-check-system
  name: launchfix (check)
  description: Report CUDA launches, with the launchfix on PATH.
  entry: launchfix --pre-commit --check
  language: system
  types_or: [cuda, c, c++]
  verbose: true
  require_serial: true
