version: v2
clean: true
inputs:
  - directory: ../../..
plugins:
  - local: protoc-gen-es
    out: gen
    opt: [target=ts, import_extension=js]
    strategy: all
  - local: [node, scripts/entry-points.js]
    opt: target=ts
    out: gen
    strategy: all
