#kiln = #clay.kiln<"north",   {
heat = [900,  1100],
    door = #clay.door<
   left
        >
}>
clay.wheel   @spin(in %lump : !clay.lump<2 x  kg>,
out pot: !clay.pot) attributes {kiln = #kiln} {
      %wet   =   clay.wet   %lump , 3 : !clay.lump<2 x  kg>
%pot, %rest:2 = clay.throw %wet
tools(%knife : i1)
        -> !clay.pot   // by hand
clay.when %knife {
clay.trim %pot }   else {
"clay.rest"( ) : ( ) -> ( )
}
%knife = clay.knife{sharp}
clay.choose %knife : i1
case blunt: {
clay.hone %knife
}
default: {
}


done %pot
yield %pot
}
// -----
func.func @fire(%pots: tensor<?xf32>,%count: index)->f32{
%fired = clay.fire {
cones = [4,
6]} ins(%pots : tensor<?xf32>{%count}) {
^each(%pot: f32):
%glazed = func.call @glaze( %pot ):(f32)->f32
clay.branch [^next, ^next]
^next:
clay.yield %glazed : f32
} -> f32
clay.check %fired < 3, [0, 1)
return %fired:f32
}
clay.shelf private @top { clay.slot @left
clay.slot @right {} }
// -----
%sum = clay.repeat(%left = %start) : i32
until {
clay.done %left : i32
} then {
%less = clay.less %left
clay.again %less
}
%start = clay.start
