; RUN: not koine translate %s --from=ll --split-input-file
define void @f() {
  %x = add i32 1 2
  ret void
}
// -----
define void @f() {
  %x = load i32,
  %y = add i32 1, 2
  ret void
}
// -----
define void @f() {
  store i32 1
  ret void
}
// -----
define void @f() {
  %x = frobnicate i32 1
  ret void
}
// -----
define void @f() {
  ret void
// -----
@g = global [2 x i8} undef
// -----
@g = global [1 x i8] c"a
// -----
hello
// -----
define void @f() {
  %x = add i32 1, 2
}
// -----
define void @f() {
  %x = add i32 1, 2
next:
  ret void
}
// -----
define void @f() {
  %x = add i32 1, 2
  %x = add i32 1, 2
  ret void
}
// -----
define void @f() {
  %x = add i32 %y, 2
  ret void
}
// -----
define void @f() {
  br label %nowhere
}
// -----
define void @f() {
  call void @missing()
  ret void
}
// -----
@g = global %t undef
// -----
%t = type { %t }
@g = global %t undef
// -----
@g = global [2 x i8] [i8 1]
// -----
@g = global i8 1.5
// -----
@g = global i8 1
@g = global i8 2
// -----
define void @f(i32 %a) {
  %x = add i64 %a, 2
  ret void
}
// -----
define void @f() {
  %x = fadd i32 1, 2
  ret void
}
// -----
define void @f() {
  %x = zext i32 1 to i8
  ret void
}
// -----
define void @f() {
  ret i32 1
}
// -----
define i32 @f(i1 %c) {
  br i1 %c, label %a, label %b
a:
  %x = add i32 1, 2
  br label %b
b:
  ret i32 %x
}
// -----
define void @f() {
  br label %a
a:
  %x = phi i32 [ 1, %a ]
  ret void
}
// -----
define void @f() {
  switch i8 1, label %a [ i8 2, label %a i8 2, label %a ]
a:
  ret void
}
// -----
define void @f(ptr %p) {
  %q = getelementptr { i8 }, ptr %p, i32 0, i32 1
  ret void
}
// -----
define void @f(ptr %p) {
  %x = load i8, ptr %p, align 3
  ret void
}
