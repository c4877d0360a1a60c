//! From the text of a format to its elements, refusing one that could not bring every value back.

use super::Element;
use crate::definition::{DataDef, FormatText, ParamDef, ParamKind};

/// The error says what is wrong with the format.
pub(crate) fn compile<'t>(def: &'t DataDef, text: &'t str) -> Result<Vec<Element<'t>>, String> {
    let defs = def.param_defs();
    let mut reader = Reader {
        defs,
        text: FormatText { rest: text },
        mentions: vec![0; defs.len()],
    };
    let elements = reader.elements(false)?.elements;
    if !reader.text.rest.is_empty() {
        return Err(reader.text.expected("an element"));
    }
    for (param, &count) in defs.iter().zip(&reader.mentions) {
        let name = param.name();
        match count {
            0 => return Err(format!("its format leaves out `${name}`")),
            1 => {}
            _ => return Err(format!("its format has `${name}` twice")),
        }
    }
    let outermost = if let [Element::Optional(_, group)] = &elements[..] {
        group
    } else {
        &elements
    };
    match outermost[..] {
        [Element::Token("<"), .., Element::Token(">")] => Ok(elements),
        _ => Err("its format must start with `<` and end with `>`".into()),
    }
}

/// The token that `elements` must start with, if there is one.
pub(super) fn first_token<'t>(elements: &[Element<'t>]) -> Option<&'t str> {
    for element in elements {
        match element {
            Element::Space | Element::Glue => {}
            Element::Token(token) => return Some(token),
            _ => break,
        }
    }
    None
}

/// Whether the text for `elements` can start with `token`.
fn may_start_with(elements: &[Element], token: &str) -> bool {
    for element in elements {
        match element {
            Element::Optional(_, group) if first_token(group) == Some(token) => return true,
            Element::Optional(..) | Element::Space | Element::Glue => {}
            Element::Token(own) => return *own == token,
            _ => break,
        }
    }
    false
}

/// Gives each `items` the token after it, and refuses what would read two ways.
fn look_ahead(elements: &mut [Element]) -> Result<(), String> {
    for position in 0..elements.len() {
        let (before, after) = elements.split_at_mut(position + 1);
        let closer = first_token(after).filter(|&token| token != ",");
        match &mut before[position] {
            Element::Items(_, close) => {
                *close = closer.ok_or("its format needs a token other than `,` after `items`")?
            }
            Element::Struct(_) if closer.is_none() => {
                return Err("its format needs a token other than `,` after `struct`".into());
            }
            Element::Optional(_, group) => {
                let token = first_token(group)
                    .ok_or("its format has an optional group that starts with no token")?;
                if may_start_with(after, token) {
                    return Err(format!(
                        "its format has an optional group, and then more that starts with `{token}` too"
                    ));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

struct Reader<'t> {
    defs: &'t [ParamDef<'t>],
    text: FormatText<'t>,
    /// By parameter: how often it has appeared.
    mentions: Vec<usize>,
}

/// Elements up to a closing bracket.
struct Sequence<'t> {
    elements: Vec<Element<'t>>,
    /// The parameter among them that is marked `^`.
    anchor: Option<usize>,
}

impl<'t> Reader<'t> {
    fn elements(&mut self, is_group: bool) -> Result<Sequence<'t>, String> {
        let mut elements = Vec::new();
        let mut anchor = None;
        while !self.text.is_at_close() {
            let element = self.element(is_group)?;
            if let Element::Param(index) | Element::Items(index, _) | Element::Dimension(index) =
                element
            {
                let def = &self.defs[index];
                let is_marked = self.text.eat("^");
                let can_be_empty = def.is_optional() || matches!(def.kind(), ParamKind::List(_));
                let is_good_anchor = can_be_empty && anchor.is_none();
                if is_marked != is_group || is_marked && !is_good_anchor {
                    return Err(
                        "each optional group of its format needs one parameter, optional or a list, with `^`".into()
                    );
                }
                if is_marked {
                    anchor = Some(index);
                }
                if def.is_optional() && !is_group && !matches!(element, Element::Dimension(_)) {
                    return Err(format!(
                        "its format has the optional `${}` outside an optional group",
                        def.name()
                    ));
                }
            }
            elements.push(element);
        }
        look_ahead(&mut elements)?;
        Ok(Sequence { elements, anchor })
    }

    fn element(&mut self, is_group: bool) -> Result<Element<'t>, String> {
        if let Some(token) = self.text.literal()? {
            return Ok(match token {
                "" => Element::Glue,
                " " => Element::Space,
                _ => Element::Token(token),
            });
        }
        if self.text.eat("dimension(") {
            let size = self.argument("an integer", |kind| matches!(kind, ParamKind::Int))?;
            return Ok(Element::Dimension(size));
        }
        if self.text.eat("dimensions(") {
            let is_sizes = |kind| matches!(kind, ParamKind::List(ParamKind::Int));
            return Ok(Element::Dimensions(
                self.argument("a list of sizes", is_sizes)?,
            ));
        }
        if self.text.eat("items(") {
            let list = self.argument("a list", |kind| matches!(kind, ParamKind::List(_)))?;
            return Ok(Element::Items(list, ""));
        }
        if !is_group && self.text.eat("struct(") {
            return Ok(Element::Struct(self.fields()?));
        }
        if !is_group && self.text.eat("(") {
            let group = self.elements(true)?;
            self.text.expect(")?")?;
            let anchor = group
                .anchor
                .ok_or("its format has an optional group with no `^`")?;
            return Ok(Element::Optional(anchor, group.elements));
        }
        Ok(Element::Param(self.param()?))
    }

    fn fields(&mut self) -> Result<Vec<usize>, String> {
        if self.text.eat("params)") {
            for count in self.mentions.iter_mut() {
                *count += 1;
            }
            return Ok((0..self.defs.len()).collect());
        }
        let mut fields = vec![self.param()?];
        while self.text.eat(",") {
            fields.push(self.param()?);
        }
        self.text.expect(")")?;
        Ok(fields)
    }

    fn argument(
        &mut self,
        wanted: &str,
        is_wanted: fn(ParamKind) -> bool,
    ) -> Result<usize, String> {
        let index = self.param()?;
        if !is_wanted(self.defs[index].kind()) {
            return Err(format!(
                "its format needs {wanted} where it has `${}`",
                self.defs[index].name()
            ));
        }
        self.text.expect(")")?;
        Ok(index)
    }

    fn param(&mut self) -> Result<usize, String> {
        if !self.text.eat("$") {
            return Err(self.text.expected("an element"));
        }
        let name = self.text.word();
        let index = self.defs.iter().position(|def| def.name() == name);
        let index = index.ok_or_else(|| {
            format!("its format has `${name}`, but it has no parameter of that name")
        })?;
        self.mentions[index] += 1;
        Ok(index)
    }
}
