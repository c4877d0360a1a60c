// RUN: not koine opt %s --no-implicit-module --cse
// RUN: not koine opt %s --no-implicit-module -O
// RUN: koine opt %s --no-implicit-module --strip-debuginfo

scf.execute_region {
  %one = arith.constant 1 : i32
  %again = arith.constant 1 : i32
  scf.yield
}
