// RUN: koine opt %s --keep-comments

// Loops in a row keep the same names, and a comment keeps the terminator that it is on.
func.func @twice(%n: index) {
  scf.for %i = %n to %n step %n {
    %c1 = arith.constant 1 : index
    %next = arith.addi %i, %c1 : index
  }
  scf.for %i = %n to %n step %n {
    %c1 = arith.constant 1 : index
    %next = arith.addi %i, %c1 : index
    scf.yield // Nothing is carried.
  }
  return
}
