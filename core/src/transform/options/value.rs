//! The Rust types that an option can have.

use super::OptionKind;

/// The type of a field in [`pass_options!`](crate::pass_options).
pub trait OptionValue: Sized {
    /// What kind of text it takes.
    const KIND: OptionKind;

    /// Reads a value. The error finishes the sentence "the option needs ...".
    fn parse(text: &str) -> Result<Self, String>;

    /// Text that [`parse`](Self::parse) reads as this value, or `None` to leave the option out.
    fn to_text(&self) -> Option<String>;
}

impl OptionValue for bool {
    const KIND: OptionKind = OptionKind::Flag;

    fn parse(text: &str) -> Result<Self, String> {
        match text {
            "true" | "True" | "TRUE" | "1" => Ok(true),
            "false" | "False" | "FALSE" | "0" => Ok(false),
            _ => Err("`true` or `false`".to_owned()),
        }
    }

    fn to_text(&self) -> Option<String> {
        Some(self.to_string())
    }
}

macro_rules! whole_numbers {
    ($($number:ty: $kind:ident),*) => {$(
        impl OptionValue for $number {
            const KIND: OptionKind = OptionKind::$kind;

            fn parse(text: &str) -> Result<Self, String> {
                text.parse().map_err(|_| "a whole number".to_owned())
            }

            fn to_text(&self) -> Option<String> {
                Some(self.to_string())
            }
        }
    )*};
}

whole_numbers!(u32: Number, u64: Number, usize: Number, i64: Text);

impl OptionValue for String {
    const KIND: OptionKind = OptionKind::Text;

    fn parse(text: &str) -> Result<Self, String> {
        if text.is_empty() {
            return Err("a value".to_owned());
        }
        Ok(text.to_owned())
    }

    fn to_text(&self) -> Option<String> {
        if self.is_empty() {
            return None;
        }
        Some(self.clone())
    }
}

/// `None` stands for an option that was not given.
impl<T: OptionValue> OptionValue for Option<T> {
    const KIND: OptionKind = T::KIND;

    fn parse(text: &str) -> Result<Self, String> {
        T::parse(text).map(Some)
    }

    fn to_text(&self) -> Option<String> {
        self.as_ref()?.to_text()
    }
}

/// The items are separated by commas.
impl<T: OptionValue> OptionValue for Vec<T> {
    const KIND: OptionKind = OptionKind::Text;

    fn parse(text: &str) -> Result<Self, String> {
        if text.is_empty() {
            return Ok(Vec::new());
        }
        text.split(',').map(|item| T::parse(item.trim())).collect()
    }

    fn to_text(&self) -> Option<String> {
        let items: Vec<String> = self.iter().filter_map(T::to_text).collect();
        Some(items.join(","))
    }
}
