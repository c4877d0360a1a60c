//! The dialects that every registry has.

pub mod builtin;
pub mod func;

#[cfg(test)]
mod tests {
    #[test]
    fn definitions_have_no_mistakes() {
        assert_eq!(super::builtin::DIALECT.check(), Ok(()));
        assert_eq!(super::func::DIALECT.check(), Ok(()));
    }
}
