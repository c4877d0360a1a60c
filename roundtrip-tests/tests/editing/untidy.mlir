

   // A comment at the top.
!pixel=vector<4xf32>   // after an alias
#odd  =  #test<kept   as  , written>



module{ func.func private @declared( i32 ,f32 )->i32

	// A comment before a function.
	func.func @blend(%color :!pixel,%count:i32)->!pixel attributes{ my.odd=#odd,my.list=[ 1,2 ] }{

%pair : 2="test.split"( %color ):( !pixel )->( f32,f32 )   %sum=core.add%pair#0 ,%pair#1:f32


      // A comment that starts a group.
      "test.long"(%sum) {
first = dense<[
1, // inside a list
2
]> : vector<2xi32>,
            second = @outer::@inner
} : (f32) -> () loc("a.c":1:2)
  "test.loop"()({ ^body(%i : i32) : "test.next"(%i)[ ^body ]:(i32)->()
// A comment before a brace.

  },{}):()->()
  // It does not verify: this is not the function's result type.
  return %count
  : i32 }}
// -----

func.func private @second()

  // -----
// Only a comment.
