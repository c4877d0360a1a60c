// RUN: not koine opt %s
// RUN: not koine translate %s --allow-unregistered-dialect --to=json

%lump = clay.dig 3 : !clay.lump
