version: v2
inputs:
  - directory: ../../..
plugins:
  - local: [node, scripts/reference.js]
    opt: target=ts
    out: .
    strategy: all
