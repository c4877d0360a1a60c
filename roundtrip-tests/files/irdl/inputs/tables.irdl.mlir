// The ways of tblgen-to-irdl that MLIR's own verifier refuses.
irdl.dialect @tables {
  irdl.type @"!cell.ref"
  irdl.attribute @"#order"
  irdl.operation @sort.rows {
    %0 = irdl.base @tables::@"!cell.ref"
    %1 = irdl.c_pred "isa<ShapedType>($_self)"
    %2 = irdl.base @tables::@"#order"
    %3 = irdl.base "!builtin.string"
    %4 = irdl.c_pred "hasNItems($_self, 1)"
    irdl.operands(keyCell: %0, columns: variadic %1)
    irdl.attributes {"order" = %2, "title" = %3}
    "irdl.regions"(%4) <{names = ["compareRows"]}> : (!irdl.attribute) -> ()
  }
}
