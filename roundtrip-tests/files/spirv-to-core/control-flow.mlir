// RUN: koine opt %s --convert-spirv-to-core
// RUN: koine run %s --func rotate --args [4]
// RUN: koine run %s --func fall --args [1]
// RUN: koine run %s --func fall --args [9]
// RUN: koine run %s --func fall --args [3]
// RUN: koine run %s --func break_in_switch --args [3]
// RUN: koine run %s --func two_continues --args [5]
// RUN: koine run %s --func skip_rest --args [true,false]
// RUN: koine run %s --func carried --args [3]

spirv.module Logical GLSL450 {
  // Phis that read each other, in a loop of one block. One is used after the loop, and must not be a round ahead.
  spirv.func @rotate(%n: i32) -> i32 "None" {
    %one = spirv.Constant 1 : i32
    %two = spirv.Constant 2 : i32
    %three = spirv.Constant 3 : i32
    spirv.Branch ^loop(%one, %two, %three, %one : i32, i32, i32, i32)
  ^loop(%a: i32, %b: i32, %c: i32, %i: i32):
    %0 = spirv.IAdd %i, %one : i32
    %1 = spirv.ULessThanEqual %i, %n : i32
    spirv.BranchConditional %1, ^loop(%b, %c, %a, %0 : i32, i32, i32, i32), ^done merge(^done) continue(^loop)
  ^done:
    spirv.ReturnValue %a : i32
  }

  // The default stands between two cases, and all fall through.
  spirv.func @fall(%x: si32) -> si32 "None" {
    %zero = spirv.Constant 0 : si32
    spirv.Switch %x : si32, [default: ^other(%zero : si32), 1: ^first, 3: ^last(%zero : si32), 4: ^done(%x : si32)] merge(^done)
  ^first:
    %0 = spirv.Constant 100 : si32
    spirv.Branch ^other(%0 : si32)
  ^other(%hundreds: si32):
    %1 = spirv.Constant 20 : si32
    %2 = spirv.IAdd %hundreds, %1 : si32
    spirv.Branch ^last(%2 : si32)
  ^last(%tens: si32):
    %3 = spirv.Constant 3 : si32
    %4 = spirv.IAdd %tens, %3 : si32
    spirv.Branch ^done(%4 : si32)
  ^done(%sum: si32):
    spirv.ReturnValue %sum : si32
  }

  // The square is defined inside the loop and the switch, and used after both.
  spirv.func @break_in_switch(%n: i32) -> i32 "None" {
    %zero = spirv.Constant 0 : i32
    spirv.Branch ^loop(%zero : i32)
  ^loop(%i: i32):
    spirv.Branch ^body merge(^done) continue(^next)
  ^body:
    %0 = spirv.ISub %n, %i : i32
    spirv.Switch %0 : i32, [default: ^after, 0: ^found] merge(^after)
  ^found:
    %square = spirv.IMul %i, %i : i32
    spirv.Branch ^done
  ^after:
    spirv.Branch ^next
  ^next:
    %one = spirv.Constant 1 : i32
    %1 = spirv.IAdd %i, %one : i32
    spirv.Branch ^loop(%1 : i32)
  ^done:
    spirv.ReturnValue %square : i32
  }

  // Sums the even numbers below `n`. The continue construct decides whether to go on.
  spirv.func @two_continues(%n: i32) -> i32 "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    spirv.Branch ^loop(%zero, %zero : i32, i32)
  ^loop(%i: i32, %sum: i32):
    %following = spirv.IAdd %i, %one : i32
    spirv.Branch ^body merge(^done) continue(^next)
  ^body:
    %0 = spirv.BitwiseAnd %i, %one : i32
    %1 = spirv.IEqual %0, %one : i32
    spirv.BranchConditional %1, ^next(%sum : i32), ^even
  ^even:
    %2 = spirv.IAdd %sum, %i : i32
    spirv.Branch ^next(%2 : i32)
  ^next(%total: i32):
    %3 = spirv.ULessThan %following, %n : i32
    spirv.BranchConditional %3, ^loop(%following, %total : i32, i32), ^done(%total : i32)
  ^done(%result: i32):
    spirv.ReturnValue %result : i32
  }

  // A branch without a merge of its own leaves the selection early.
  spirv.func @skip_rest(%outer: i1, %skips: i1) -> f32 "None" {
    %0 = spirv.Constant 0.0 : f32
    %1 = spirv.Constant 1.0 : f32
    %2 = spirv.Constant 2.0 : f32
    %3 = spirv.mlir.selection -> f32 {
      spirv.BranchConditional %outer, ^then, ^done(%0 : f32)
    ^then:
      spirv.BranchConditional %skips, ^done(%1 : f32), ^rest
    ^rest:
      spirv.Branch ^done(%2 : f32)
    ^done(%picked: f32):
      spirv.mlir.merge %picked : f32
    }
    spirv.ReturnValue %3 : f32
  }

  // The variable is set only in the first round, so it must be declared outside the loop. The pointer to its
  // element is made inside the loop, and used after it.
  spirv.func @carried(%n: i32) -> i32 "None" {
    %kept = spirv.Variable : !spirv.ptr<!spirv.array<2 x i32>, Function>
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    spirv.Branch ^loop(%zero : i32)
  ^loop(%i: i32):
    spirv.Branch ^body merge(^done) continue(^next)
  ^body:
    %0 = spirv.IEqual %i, %zero : i32
    spirv.BranchConditional %0, ^set, ^after merge(^after)
  ^set:
    %1 = spirv.Constant [6 : i32, 7 : i32] : !spirv.array<2 x i32>
    spirv.Store "Function" %kept, %1 : !spirv.array<2 x i32>
    spirv.Branch ^after
  ^after:
    %2 = spirv.BitwiseAnd %i, %one : i32
    %3 = spirv.AccessChain %kept[%2] : !spirv.ptr<!spirv.array<2 x i32>, Function>, i32 -> !spirv.ptr<i32, Function>
    %4 = spirv.ULessThan %i, %n : i32
    spirv.BranchConditional %4, ^next, ^done
  ^next:
    %5 = spirv.IAdd %i, %one : i32
    spirv.Branch ^loop(%5 : i32)
  ^done:
    %6 = spirv.Load "Function" %3 : i32
    spirv.ReturnValue %6 : i32
  }
}
