select: [hard-coded-block]
ignore: [partial-warp]
exclude:
  - third_party/
  - "*.gen.cu"
strategy: grid-stride
header: include/launchfix.cuh
flags: [-Iinclude, -DTHREADS=256]
