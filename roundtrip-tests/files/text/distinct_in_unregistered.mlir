// RUN: koine opt %s --allow-unregistered-dialect --print-style=mlir
// `inside` and `same` hold one identity, and `typed` another. `apart` and `valued` share theirs with nothing.
#first = distinct[0]<>
#second = distinct[5]<>
#third = distinct[7]<i32>
"my.a"() {inside = #my.unit<id = #second>, same = #second, valued = #third} : () -> ()
"my.b"() {apart = #first, typed = !my.type<distinct [1]<>>} : () -> ()
