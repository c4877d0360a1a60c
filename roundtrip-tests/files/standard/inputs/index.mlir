func.func @all(%a: index, %n: ui8) {
  %idx-3 = index.constant -3
  %false = index.bool.constant false
  %bits = index.sizeof
  %add = index.add %a, %a
  %sub = index.sub %a, %a
  %mul = index.mul %a, %a
  %divs = index.divs %a, %a
  %divu = index.divu %a, %a
  %ceildivs = index.ceildivs %a, %a
  %ceildivu = index.ceildivu %a, %a
  %floordivs = index.floordivs %a, %a
  %rems = index.rems %a, %a
  %remu = index.remu %a, %a
  %maxs = index.maxs %a, %a
  %maxu = index.maxu %a, %a
  %mins = index.mins %a, %a
  %minu = index.minu %a, %a
  %shl = index.shl %a, %a
  %shrs = index.shrs %a, %a
  %shru = index.shru %a, %a
  %and = index.and %a, %a
  %or = index.or %a, %a
  %xor = index.xor %a, %a
  %less = index.cmp slt(%a, %idx-3) {note}
  %casts = index.casts %a : index to i32
  %castu = index.castu %n : ui8 to index
  return
}
