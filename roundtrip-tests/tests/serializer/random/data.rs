//! Random types, attributes and locations, of every kind.

use super::Generator;
use crate::sample::{ACCESS, NOTE, PAIR, RECORD};
use koine_ir::affine::{AffineConstraint, AffineExpr, AffineMap, AffineOperator, IntegerSet};
use koine_ir::*;

impl Generator<'_> {
    fn text(&mut self) -> Text {
        let texts: [&[u8]; 8] = [
            b"a",
            b"b.c",
            b"two words",
            b"\"\\\n",
            b"\xff\xfe",
            b"nul\0",
            "größe".as_bytes(),
            b"0x10",
        ];
        Text::new(self.context, self.random.pick(&texts))
    }

    fn bits(&mut self, ty: Type) -> IntBits {
        let mut words = [(); 4].map(|()| {
            let any = self.random.word();
            let small = self.random.below(200) as u64;
            self.random.pick(&[
                0,
                u64::MAX,
                1 << 63,
                1 << 31,
                any,
                any,
                small,
                small.wrapping_neg(),
            ])
        });
        // Printing a wide float in decimal takes long if its exponent is far from 0.
        let exponent: u64 = self.random.pick(&[0x3fff, 0xc00a, 0x7fff]);
        match ty.as_float(self.context) {
            Some(FloatKind::F80) => words[1] = exponent,
            Some(FloatKind::F128) => words[1] = words[1] >> 16 | exponent << 48,
            _ => {}
        }
        IntBits::from_words(words, ty.bit_width(self.context).unwrap())
    }

    fn number_type(&mut self) -> Type {
        if self.random.one_in(3) {
            return Type::float(self.context, self.random.pick(FloatKind::ALL));
        }
        let signedness = self.random.pick(&[
            Signedness::Signless,
            Signedness::Signed,
            Signedness::Unsigned,
        ]);
        let integer = Type::integer(
            self.context,
            self.random.pick(&[1, 2, 8, 9, 32, 53, 64, 65, 128, 200]),
            signedness,
        );
        self.random
            .pick(&[integer, integer, Type::I1, Type::F32, Type::F64])
    }

    fn shape(&mut self, other: Dimension) -> Box<[Dimension]> {
        self.some(3, |this| {
            this.random.pick(&[
                Dimension::Fixed(1),
                Dimension::Fixed(i64::MAX as u64),
                other,
            ])
        })
    }

    pub(super) fn ty(&mut self, depth: usize) -> Type {
        let context = self.context;
        let inner = |this: &mut Self| this.ty(depth - 1);
        let kind = match self.random.below(if depth == 0 { 5 } else { 14 }) {
            0 | 1 => return self.number_type(),
            2 => {
                return self
                    .random
                    .pick(&[&[Type::INDEX, Type::NONE], &self.records[..]].concat());
            }
            3 => TypeKind::Complex(self.number_type()),
            4 => {
                let body = Text::new(
                    context,
                    self.random
                        .pick(&["plain", "nested<[1, \">\"], () -> i1>", "(i32)"]),
                );
                TypeKind::Opaque {
                    dialect: Text::new(context, "other"),
                    body,
                }
            }
            5 => TypeKind::Function {
                inputs: self.some(2, inner),
                results: self.some(2, inner),
            },
            6 => TypeKind::Tuple(self.some(3, inner)),
            7 => TypeKind::Vector {
                shape: self.shape(Dimension::Scalable(4)),
                element: self.number_type(),
            },
            8 | 9 => {
                let shape = self.maybe(|this| this.shape(Dimension::Dynamic));
                let encoding = self
                    .maybe(|this| this.attr(depth - 1))
                    .filter(|_| shape.is_some());
                TypeKind::Tensor {
                    shape,
                    element: self.number_type(),
                    encoding,
                }
            }
            10 | 11 => {
                let shape = self.maybe(|this| this.shape(Dimension::Dynamic));
                let layout = shape
                    .as_ref()
                    .and_then(|shape| self.maybe(|this| this.strided(shape.len())));
                let memory_space = self.maybe(|_| Attr::integer(context, Type::I64, 3));
                TypeKind::MemRef {
                    shape,
                    element: self.number_type(),
                    layout,
                    memory_space,
                }
            }
            12 => TypeKind::Dialect {
                def: Box::new(PAIR.clone()),
                params: [inner(self), inner(self)].map(Param::Type).into(),
            },
            _ => {
                let record = Type::identified(
                    context,
                    &RECORD,
                    Text::new(context, format!("r{}", self.fresh_id())),
                );
                self.records.push(record);
                assert!(
                    record.complete(
                        context,
                        &[[inner(self), inner(self)]
                            .map(Param::Type)
                            .into_iter()
                            .collect()]
                    )
                );
                return record;
            }
        };
        Type::new(context, kind)
    }

    fn strided(&mut self, rank: usize) -> Attr {
        let mut stride = || self.random.pick(&[None, Some(1), Some(-8), Some(i64::MAX)]);
        Attr::new(
            self.context,
            AttrKind::Strided {
                strides: (0..rank).map(|_| stride()).collect(),
                offset: stride(),
            },
        )
    }

    fn tensor(&self, shape: &[u64], element: Type) -> Type {
        let shape = Some(shape.iter().copied().map(Dimension::Fixed).collect());
        Type::new(
            self.context,
            TypeKind::Tensor {
                shape,
                element,
                encoding: None,
            },
        )
    }

    fn elements(&mut self, element: Type, count: u64) -> Elements {
        let (part, parts) = if let TypeKind::Complex(part) = *element.kind(self.context) {
            (part, 2)
        } else {
            (element, 1)
        };
        Elements::new(
            self.context,
            element,
            (0..count * parts).map(|_| self.bits(part)),
        )
        .unwrap()
    }

    fn dense(&mut self, shape: &[u64], element: Type) -> Attr {
        let count: u64 = shape.iter().product();
        let stored = if self.random.one_in(4) {
            count.min(1)
        } else {
            count
        };
        Attr::dense(
            self.context,
            self.tensor(shape, element),
            self.elements(element, stored),
        )
    }

    fn affine(&mut self, depth: usize) -> AffineExpr {
        use AffineOperator::*;
        let constant = AffineExpr::Constant(self.random.pick(&[2, 7, -1, -3, i64::MAX]));
        let (operator, right) = match self.random.below(if depth == 0 { 3 } else { 6 }) {
            0 => return AffineExpr::Dimension(self.random.below(2) as u32),
            1 => return AffineExpr::Symbol(0),
            2 => return constant,
            3 => (Add, self.affine(depth - 1)),
            _ => (self.random.pick(&[Mul, Mod, FloorDiv, CeilDiv]), constant),
        };
        AffineExpr::Binary(operator, Box::new([self.affine(depth - 1), right]))
    }

    pub(super) fn dictionary(&mut self, depth: usize) -> Attr {
        let entries: Vec<_> = self.some(3, |this| NamedAttr {
            name: this.text(),
            value: this.attr(depth),
        });
        Attr::dictionary(self.context, entries)
    }

    pub(super) fn attr(&mut self, depth: usize) -> Attr {
        let context = self.context;
        let number = self.number_type();
        let inner = |this: &mut Self| this.attr(depth - 1);
        let kind = match self.random.below(if depth == 0 { 15 } else { 22 }) {
            0 => AttrKind::Unit,
            1..=3 => return Attr::number(context, number, self.bits(number)),
            4 => AttrKind::String {
                text: self.text(),
                ty: self.maybe(|_| number),
            },
            5 => AttrKind::SymbolRef {
                root: self.text(),
                nested: self.some(2, Self::text),
            },
            6 => {
                let element = self.random.pick(&[Type::I1, Type::I16, Type::F64]);
                let count = self.random.below(4);
                AttrKind::DenseArray(self.elements(element, count as u64))
            }
            7 | 8 => {
                let element = self.random.pick(&[
                    number,
                    number,
                    Type::new(context, TypeKind::Complex(number)),
                ]);
                let shape = self.random.pick(&[&[][..], &[0], &[2], &[8], &[3, 3]]);
                return self.dense(shape, element);
            }
            9 => {
                let element = koine_parser::parse_type(context, "!other.string").unwrap();
                AttrKind::DenseStrings {
                    ty: self.tensor(&[2], element),
                    strings: [self.text(), Text::new(context, "")].into(),
                }
            }
            10 => {
                let key = Text::new(context, self.random.pick(&["blob", "missing"]));
                AttrKind::DenseResource {
                    ty: self.tensor(&[3], Type::I8),
                    key,
                }
            }
            11 => {
                let indices = koine_parser::parse_attribute(
                    context,
                    "dense<[[0, 1], [2, 3]]> : tensor<2x2xi64>",
                )
                .unwrap();
                AttrKind::Sparse {
                    ty: self.tensor(&[3, 4], number),
                    indices,
                    values: self.dense(&[2], number),
                }
            }
            12 => {
                let results = self.some(2, |this| this.affine(3));
                AttrKind::AffineMap(Box::new(AffineMap {
                    dimensions: 2,
                    symbols: 1,
                    results,
                }))
            }
            13 => {
                let constraints = [AffineConstraint {
                    expr: self.affine(2),
                    is_equality: self.random.one_in(2),
                }]
                .into();
                AttrKind::IntegerSet(Box::new(IntegerSet {
                    dimensions: 2,
                    symbols: 1,
                    constraints,
                }))
            }
            14 => AttrKind::Enum {
                def: &ACCESS,
                value: self.random.below(4) as u32,
            },
            15 => AttrKind::Type(self.ty(depth - 1)),
            16 => AttrKind::Array(self.some(3, inner)),
            17 => return self.dictionary(depth - 1),
            18 => AttrKind::Distinct {
                id: self.fresh_id(),
                value: inner(self),
            },
            19 => return self.location(depth - 1).to_attr(context),
            20 => {
                let dialect = Text::new(context, "other");
                let body = Text::new(context, "kept<as [it, is]>");
                AttrKind::Opaque {
                    dialect,
                    body,
                    ty: self.maybe(|_| number),
                }
            }
            _ => {
                let words = self.some(2, |this| {
                    this.some::<_, Param>(2, |this| Param::Text(this.text()))
                });
                let weight = self.random.word() as i64;
                let about = self.maybe(inner).map_or(Param::Absent, Param::Attr);
                AttrKind::Dialect {
                    def: Box::new(NOTE.clone()),
                    params: [Param::Int(weight), Param::Enum(3), words, about].into(),
                }
            }
        };
        Attr::new(context, kind)
    }

    pub(super) fn location(&mut self, depth: usize) -> Location {
        let inner = |this: &mut Self| this.location(depth - 1);
        let [line, column, end_line, end_column] =
            [(); 4].map(|()| self.random.pick(&[0, 1, 300, u32::MAX]));
        let kind = match self.random.below(if depth == 0 { 5 } else { 8 }) {
            0 => LocationKind::Unknown,
            1..=3 => return Location::point(self.text(), line, column),
            4 => LocationKind::File {
                file: self.text(),
                line,
                column,
                end_line,
                end_column,
            },
            5 => LocationKind::Name {
                name: self.text(),
                child: inner(self),
            },
            6 => LocationKind::CallSite {
                callee: inner(self),
                caller: inner(self),
            },
            _ => LocationKind::Fused {
                metadata: self.maybe(|this| this.attr(0)),
                locations: self.some(3, inner),
            },
        };
        Location::new(self.context, kind)
    }
}
